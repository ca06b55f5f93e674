// The solvers' kernels for any vendor's GPU. job.h says what each does, and vectors_gpu.h who owns what.

#define KERNEL __kernel __attribute__((reqd_work_group_size(dot_lanes, 1, 1))) void

KERNEL solve_dots(DOTS_PARAMETERS(Real)) {
  __local struct Lanes lanes;
  find_dots(DOTS_ARGUMENTS, &lanes);
}

KERNEL solve_advance(ADVANCE_PARAMETERS(Real)) {
  __local struct Lanes lanes;
  advance(ADVANCE_ARGUMENTS, &lanes);
}

KERNEL solve_direct(DIRECT_PARAMETERS(Real)) { direct(DIRECT_ARGUMENTS); }

KERNEL solve_decide(DECIDE_PARAMETERS(Real)) {
  __local struct Lanes lanes;
  decide(DECIDE_ARGUMENTS, &lanes);
}
