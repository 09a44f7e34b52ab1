"""All that touches the internals of numba or LLVM: the decorators, their cache, and intrinsics."""
