"""The kernels of the classic check. They go along edges and over spans of columns, and write down `Sample`s."""
