"""What differs between LLVM releases: one profile a release, made of each layer's traits."""
