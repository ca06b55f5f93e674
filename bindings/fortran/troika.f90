!> Troika for Fortran: the whole C API under its own names, and what follows here for Fortran's arrays and strings.
!> Axes count from 0, as in C, so axis 0 is Fortran's dimension 1.
module troika
  use, intrinsic :: iso_c_binding
  use troika_c
  implicit none

  interface
    !> An array of the CPU backend over `values`, which may be any section. Nothing is copied, so `values` must
    !> be a target, and outlive the work queued on it.
    function troika_view(values, array) bind(C, name="troika_fortran_view")
      import
      type(*), target :: values(..)
      type(troika_array), intent(out) :: array
      integer(c_int) :: troika_view
    end function

    !> A new column-major array on the queue's device that holds `values`. It waits.
    function troika_upload(queue, values, array) bind(C, name="troika_fortran_upload")
      import
      type(troika_queue), value :: queue
      type(*), intent(in) :: values(..)
      type(troika_array), intent(out) :: array
      integer(c_int) :: troika_upload
    end function

    !> Waits for the queue, and copies an array into `values`, converting its type.
    function troika_download(queue, array, values) bind(C, name="troika_fortran_download")
      import
      type(troika_queue), value :: queue
      type(troika_array), value :: array
      type(*), intent(inout) :: values(..)
      integer(c_int) :: troika_download
    end function
  end interface

contains

  !> A new column-major array, uninitialised.
  function troika_create(device, type, shape, array) result(status)
    type(troika_device), intent(in) :: device
    integer(c_int), intent(in) :: type
    integer, intent(in) :: shape(:)
    type(troika_array), intent(out) :: array
    integer(c_int) :: status
    interface
      function create(device, type, rank, shape, array) bind(C, name="troika_fortran_create")
        import
        type(troika_device), value :: device
        integer(c_int), value :: type, rank
        integer(c_int64_t), intent(in) :: shape(*)
        type(troika_array), intent(out) :: array
        integer(c_int) :: create
      end function
    end interface
    status = create(device, type, size(shape, kind=c_int), int(shape, c_int64_t), array)
  end function

  !> `text` without trailing blanks, for a parameter that is a C string.
  pure function troika_c_string(text) result(string)
    character(*), intent(in) :: text
    character(len=:, kind=c_char), allocatable :: string
    string = trim(text) // c_null_char
  end function

  !> The text of a C string that Troika gives, as troika_last_error() does.
  function troika_text(string) result(text)
    type(c_ptr), intent(in) :: string
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    interface
      pure function strlen(string) bind(C)
        import
        type(c_ptr), value :: string
        integer(c_size_t) :: strlen
      end function
    end interface
    text = ""
    if (.not. c_associated(string)) return
    call c_f_pointer(string, letters, [strlen(string)])
    text = transfer(letters, repeat(" ", size(letters)))
  end function

  !> Stops the program with Troika's message, unless `status` is TROIKA_OK.
  subroutine troika_check(status)
    integer(c_int), intent(in) :: status
    character(:), allocatable :: message
    if (status == TROIKA_OK) return
    message = troika_text(troika_last_error())
    error stop message
  end subroutine

end module
