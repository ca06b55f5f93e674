! Heat spreads over a plate, on the device that the first argument names.
program heat
  use troika
  implicit none
  integer, parameter :: rows = 96, columns = 64, steps = 20
  ! Troika's weights are row-major, which for a symmetric filter is all one.
  real(c_double), parameter :: stencil(9) = [0, 1, 0, 1, 4, 1, 0, 1, 0] / 8.0_c_double
  real, target :: plate(rows, columns), expected(rows, columns), total
  character(32) :: spec
  type(troika_device) :: device
  type(troika_queue) :: queue
  type(troika_array) :: now, next, heat_sum
  type(troika_filter) :: filter
  type(troika_convolve_options) :: options
  integer :: step

  spec = "auto"
  if (command_argument_count() > 0) call get_command_argument(1, spec)
  plate = 0
  plate(1:10, 20:25) = 100
  expected = plate

  call troika_check(troika_device_open(troika_c_string(spec), device))
  call troika_check(troika_queue_create(device, queue))
  call troika_check(troika_upload(queue, plate, now))
  call troika_check(troika_create(device, TROIKA_TYPE_F32, shape(plate), next))
  call troika_check(troika_create(device, TROIKA_TYPE_F32, [integer ::], heat_sum))
  call troika_check(troika_filter_create(3_c_int64_t, 3_c_int64_t, stencil, filter))
  call troika_check(troika_convolve_options_init(options, c_sizeof(options)))
  options%border = TROIKA_BORDER_WRAP

  do step = 1, steps, 2
    call troika_check(troika_convolve(queue, now, filter, next, options))
    call troika_check(troika_convolve(queue, next, filter, now, options))
  end do
  call troika_check(troika_reduce(queue, now, heat_sum))
  call troika_check(troika_download(queue, now, plate))
  call troika_check(troika_download(queue, heat_sum, total))

  do step = 1, steps
    expected = (4 * expected + cshift(expected, 1, 1) + cshift(expected, -1, 1) &
                + cshift(expected, 1, 2) + cshift(expected, -1, 2)) / 8
  end do
  if (.not. all(abs(plate - expected) < 1e-3) .or. .not. abs(total - 6000) < 0.1) error stop "wrong"
  print "(a, f0.1, a)", "The plate still holds ", total, ": right"

  call troika_filter_release(filter)
  call troika_array_release(heat_sum)
  call troika_array_release(next)
  call troika_array_release(now)
  call troika_queue_release(queue)
  call troika_device_release(device)
end program
