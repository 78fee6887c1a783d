"""The processes that run the engine. They never import lsprotocol, which would double the time to start one."""
