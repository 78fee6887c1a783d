"""What each run of llvm-tblgen refuses: one file or folder for each `-gen-*` flag."""
