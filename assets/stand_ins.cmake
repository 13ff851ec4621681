# What stands in for the standard headers, which NVRTC does not have.
gather(include assets/include/c_library.cuh assets/include/std.cuh assets/include/cooperative_groups.cuh)
