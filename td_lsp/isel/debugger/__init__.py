"""A debugger for the matcher: reads the DAGs that LLVM prints, runs the table on them and explains the result."""
