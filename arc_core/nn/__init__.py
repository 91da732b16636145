"""The networks and tensor operations, by one code path for CPU and GPU."""
