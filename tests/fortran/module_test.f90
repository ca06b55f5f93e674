! The module's own functions, on the device that the first argument names.
program module_test
  use troika
  implicit none
  character(32) :: spec
  type(troika_device) :: device, cpu
  type(troika_queue) :: queue, host

  call get_command_argument(1, spec)
  call troika_check(troika_device_open(troika_c_string(spec), device))
  call troika_check(troika_queue_create(device, queue))
  call troika_check(troika_device_open(troika_c_string("cpu"), cpu))
  call troika_check(troika_queue_create(cpu, host))
  call views_are_not_copies
  call a_group_multiplies_sections
  call sections_go_up_and_down
  call failures_have_messages
  print "(a)", "right"

contains

  subroutine expect(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (.not. condition) error stop what
  end subroutine

  subroutine views_are_not_copies
    integer, target :: values(3, 4), sums(4)
    type(troika_array) :: input, output
    type(troika_reduce_options) :: options
    integer :: i
    call troika_check(troika_view(values, input))
    call troika_check(troika_view(sums(4:1:-1), output))
    values = reshape([(i, i = 1, 12)], shape(values))
    call troika_check(troika_reduce_options_init(options, c_sizeof(options)))
    options%op = TROIKA_REDUCE_MAX
    options%axis = 0
    call troika_check(troika_reduce(host, input, output, options))
    call troika_check(troika_queue_finish(host))
    call expect(all(sums == [12, 9, 6, 3]), "the greatest of each column")
  end subroutine

  subroutine a_group_multiplies_sections
    real, target :: a(9, 8), c(6, 6)
    real :: expected(6, 6)
    type(troika_group) :: group
    type(troika_array) :: left, right, result
    integer :: i
    a = reshape([(real(mod(i * i, 11)), i = 1, 72)], shape(a))
    c = -1
    expected = c
    expected(2:6, 1:6:2) = matmul(a(1:9:2, 8:5:-1), a(3:6, 2:4))
    call troika_check(troika_group_open(troika_c_string(spec), group=group))
    call troika_check(troika_view(a(1:9:2, 8:5:-1), left))
    call troika_check(troika_view(a(3:6, 2:4), right))
    call troika_check(troika_view(c(2:6, 1:6:2), result))
    call troika_check(troika_group_matmul(group, left, right, result))
    call expect(all(abs(c - expected) <= 0), "the product of sections")
    call troika_group_release(group)
  end subroutine

  subroutine sections_go_up_and_down
    complex :: values(4, 3)
    complex(c_double_complex) :: back(2, 6)
    type(troika_array) :: array
    integer :: i
    values = reshape([(cmplx(i, -i), i = 1, 12)], shape(values))
    back = 0
    call troika_check(troika_upload(queue, values(4:1:-2, :), array))
    call troika_check(troika_download(queue, array, back(:, 2:6:2)))
    call expect(all(abs(back(:, 2:6:2) - values(4:1:-2, :)) <= 0), "a section, converted")
    call expect(all(abs(back(:, 1:5:2)) <= 0), "its surroundings")
  end subroutine

  subroutine failures_have_messages
    character(3), target :: words(2) = ["one", "two"]
    real :: three(3)
    type(troika_array) :: array
    call expect(troika_view(words, array) == TROIKA_ERROR_INVALID_ARGUMENT, "text is no element")
    call troika_check(troika_create(device, TROIKA_TYPE_F32, [2], array))
    call expect(troika_download(queue, array, three) == TROIKA_ERROR_INVALID_ARGUMENT, "shapes differ")
    call expect(index(troika_text(troika_last_error()), "shape") > 0, "the message names the shape")
  end subroutine

end program
