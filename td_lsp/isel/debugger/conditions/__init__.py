"""What the C++ of a table sees when it is decided: the subtarget, and a log's nodes, types and memory."""
