// The release that these headers stand in for.
#define LLVM_VERSION_MAJOR 22
