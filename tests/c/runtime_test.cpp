// Devices, memory, queues, events, graphs and interop through the C API.
#include <future>

#include "tests/c/support.hpp"
#include "tests/io/fixtures.hpp"
#include "tests/support/tuning.hpp"

namespace troika::test {
namespace {

class CRuntime : public CDeviceTest {
 protected:
  template <typename... Args>
  troika_array* view(Args... arguments) {
    return make(troika_array_release, arguments...);
  }

  /// A native handle.
  template <typename Handle>
  static void* native(troika_status (*get)(const Handle*, void**),
                      const std::type_identity_t<Handle>* handle) {
    void* pointer = nullptr;
    TROIKA_EXPECT_OK(get(handle, &pointer));
    EXPECT_NE(pointer, nullptr);
    return pointer;
  }
};
TROIKA_ON_EVERY_DEVICE(CRuntime);

TEST_P(CRuntime, DescribesItsDevice) {
  const DeviceInfo& expected = device().info();
  const troika_device_info info =
      info_of(troika_device_get_info, make(troika_device_release, troika_queue_get_device, c_queue));
  EXPECT_EQ(info.id, expected.id);
  EXPECT_EQ(info.driver, expected.driver);
  EXPECT_EQ(info.backend, static_cast<int>(expected.backend));
  EXPECT_EQ(info.units, expected.units);
  EXPECT_EQ(info.memory_bytes, expected.memory_bytes);
  EXPECT_EQ(info.max_grid.y, expected.max_grid.y);
  EXPECT_EQ(info.maps_host_memory, expected.maps_host_memory);
  EXPECT_EQ(info.has_fma, expected.has_fma);
  EXPECT_EQ(info.has_denormals, expected.has_denormals);
  EXPECT_EQ(info.has_exact_division, expected.has_exact_division);
  EXPECT_EQ(info.has_textures, expected.has_textures);
}

TEST(CApi, ListsDevicesAndWhyABackendHasNone) {
  const DeviceList expected = list_devices();
  troika_device_list* list = nullptr;
  size_t count = 0;
  TROIKA_EXPECT_OK(troika_device_list_create(&list));
  TROIKA_EXPECT_OK(troika_device_list_get_count(list, &count));
  EXPECT_EQ(count, expected.devices.size());
  troika_device_info info{};
  info.struct_size = sizeof info;
  TROIKA_EXPECT_OK(troika_device_list_get_info(list, count - 1, &info));
  EXPECT_EQ(info.id, expected.devices.back().id);
  EXPECT_TRUE(refused(troika_device_list_get_info(list, count, &info), "but the list has"));

  const char* reason = "";
  TROIKA_EXPECT_OK(troika_device_list_get_reason(list, TROIKA_BACKEND_CPU, &reason));
  EXPECT_EQ(reason, nullptr);
  for (const UnavailableBackend& missing : expected.unavailable) {
    TROIKA_EXPECT_OK(troika_device_list_get_reason(list, static_cast<int>(missing.backend), &reason));
    EXPECT_STREQ(reason, missing.reason.c_str());
  }
  EXPECT_TRUE(refused(troika_device_list_get_reason(list, 3, &reason), "`backend` is 3"));
  troika_device_list_release(list);
}

TEST_P(CRuntime, LimitsAndCountsMemory) {
  const troika_memory_limits before = info_of(troika_device_get_memory_limits, c_device);
  TROIKA_EXPECT_OK(troika_device_trim(c_device));
  const troika_memory_stats stats = info_of(troika_device_get_memory_stats, c_device);
  EXPECT_EQ(stats.idle_bytes, 0U);
  troika_memory_limits limits = defaults(troika_memory_limits_init);
  limits.total_bytes = stats.used_bytes + (1 << 20);
  TROIKA_EXPECT_OK(troika_device_set_memory_limits(c_device, &limits));
  EXPECT_EQ(device().memory_limits().total_bytes, limits.total_bytes);

  troika_buffer* buffer = nullptr;
  EXPECT_EQ(troika_buffer_create(c_device, nullptr, 2 << 20, &buffer), TROIKA_ERROR_OUT_OF_MEMORY);
  buffer = make(troika_buffer_release, troika_buffer_create, c_device, nullptr, 4096);
  EXPECT_EQ(info_of(troika_buffer_get_info, buffer).bytes, 4096U);
  EXPECT_EQ(info_of(troika_device_get_memory_stats, c_device).used_bytes, stats.used_bytes + 4096);
  TROIKA_EXPECT_OK(troika_device_set_memory_limits(c_device, &before));

  const bool is_cpu = device().backend() == Backend::cpu;
  EXPECT_EQ(troika_device_set_thread_limit(c_device, 0) == TROIKA_OK, is_cpu);
}

TEST_P(CRuntime, GivesAQueuesCounters) {
  troika_buffer* counters = make(troika_buffer_release, troika_queue_counters, c_queue);
  std::uint32_t last = 1;
  TROIKA_EXPECT_OK(troika_queue_download_bytes(c_queue, counters, 1023 * sizeof last, &last, sizeof last));
  EXPECT_EQ(last, 0U);
}

TEST_P(CRuntime, MovesBytes) {
  troika_buffer* source = make(troika_buffer_release, troika_buffer_create, c_device, "abcdefgh", 8);
  troika_buffer* target = make(troika_buffer_release, troika_queue_scratch, c_queue, 8);
  TROIKA_EXPECT_OK(troika_queue_copy_bytes(c_queue, source, target, nullptr));
  TROIKA_EXPECT_OK(troika_queue_fill_bytes(c_queue, '-', target, 1, 2));
  TROIKA_EXPECT_OK(troika_queue_upload_bytes(c_queue, "Z", 1, target, 3));
  troika_region region = defaults(troika_region_init);
  EXPECT_EQ(region.rows, 1U);
  region = {sizeof region, 1, 2, 1, 3, 5, 2};
  TROIKA_EXPECT_OK(troika_queue_copy_bytes(c_queue, source, target, &region));
  TROIKA_EXPECT_OK(troika_queue_keep_alive(c_queue, target));
  std::string text(7, ' ');
  TROIKA_EXPECT_OK(troika_queue_download_bytes(c_queue, target, 1, text.data(), text.size()));
  EXPECT_EQ(text, "--Zebge");

  EXPECT_TRUE(refused(troika_queue_upload_bytes(c_queue, nullptr, 1, target, 0), "`host` is null"));
  EXPECT_TRUE(refused(troika_queue_upload_bytes(c_queue, "", SIZE_MAX, target, 0), "was that negative?"));
  EXPECT_EQ(troika_queue_download_bytes(c_queue, target, 2, text.data(), 7), TROIKA_ERROR_INVALID_ARGUMENT);
}

TEST_P(CRuntime, MakesViews) {
  troika_array* array = upload({0, 1, 2, 3, 4, 5}, {2, 3});
  const int order[] = {1, 0};
  const int64_t shape[] = {3, 2};
  const int64_t strides[] = {-2, 1};
  EXPECT_EQ(download(view(troika_array_slice, array, 1, 0, 3, 2)), (Floats{0, 2, 3, 5}));
  EXPECT_EQ(download(view(troika_array_select, array, 0, 1)), (Floats{3, 4, 5}));
  EXPECT_EQ(download(view(troika_array_flip, array, -1)), (Floats{2, 1, 0, 5, 4, 3}));
  EXPECT_EQ(download(view(troika_array_transpose, array)), (Floats{0, 3, 1, 4, 2, 5}));
  EXPECT_EQ(download(view(troika_array_permute, array, 2, order)), (Floats{0, 3, 1, 4, 2, 5}));
  EXPECT_EQ(info_of(troika_array_get_info, view(troika_array_reshape, array, 2, shape)).shape[0], 3);
  EXPECT_EQ(download(view(troika_array_view, buffer_of(array), TROIKA_TYPE_F32, 1, shape, nullptr, 2)),
            (Floats{2, 3, 4}));

  troika_array* upward = view(troika_array_view, buffer_of(array), TROIKA_TYPE_F32, 2, shape, strides, 4);
  EXPECT_EQ(download(upward), (Floats{4, 5, 2, 3, 0, 1}));
  const troika_array_info info = info_of(troika_array_get_info, upward);
  EXPECT_EQ(std::tuple(info.type, info.rank, info.strides[0], info.offset, info.is_contiguous),
            std::tuple(int{TROIKA_TYPE_F32}, 2, -2, 4, 0));
  troika_array* repeated = view(troika_array_broadcast, view(troika_array_select, array, 1, 0), 2, shape);
  EXPECT_TRUE(info_of(troika_array_get_info, repeated).may_overlap_itself);
  int overlap = 0;
  TROIKA_EXPECT_OK(troika_array_may_overlap(array, upward, &overlap));
  EXPECT_TRUE(overlap);

  troika_array* none = nullptr;
  EXPECT_TRUE(refused(troika_array_reshape(array, -1, shape, &none), "`shape` has -1 axes"));
  EXPECT_TRUE(refused(troika_array_create(c_device, TROIKA_TYPE_F32, 9, shape, &none), "`shape` has 9 axes"));
  EXPECT_TRUE(refused(troika_array_create(c_device, TROIKA_TYPE_F32, 1, nullptr, &none), "`shape` is null"));
}

TEST_P(CRuntime, OrdersAsynchronousTransfersWithEvents) {
  troika_pinned_buffer* pinned =
      make(troika_pinned_buffer_release, troika_pinned_buffer_create, c_device, 12);
  void* memory = nullptr;
  size_t bytes = 0;
  TROIKA_EXPECT_OK(troika_pinned_buffer_get_memory(pinned, &memory, &bytes));
  ASSERT_EQ(bytes, 12U);
  std::copy_n(Floats{1, 2, 3}.data(), 3, static_cast<float*>(memory));
  Floats mine(4);
  troika_pinned_buffer* registered = nullptr;
  TROIKA_EXPECT_OK(troika_pinned_buffer_register(c_device, mine.data(), 16, &registered));

  troika_array* array = upload({0, 0}, {2});
  troika_queue* other = make(troika_queue_release, troika_queue_create, c_device);
  troika_event* uploaded = make(troika_event_release, troika_queue_upload_async, other, pinned, 4, array);
  TROIKA_EXPECT_OK(troika_queue_wait(c_queue, uploaded));
  TROIKA_EXPECT_OK(troika_queue_download_async(c_queue, array, registered, 8, nullptr));
  troika_event* downloaded = make(troika_event_release, troika_queue_record, c_queue);

  std::promise<std::string> outcome;
  const auto callback = [](troika_status status, const char* message, void* promise) {
    auto mine_now = std::move(*static_cast<std::promise<std::string>*>(promise));
    mine_now.set_value(std::to_string(status) + message);
  };
  std::future<std::string> told = outcome.get_future();
  ASSERT_EQ(troika_event_on_done(downloaded, callback, &outcome), TROIKA_OK);
  EXPECT_EQ(told.get(), "0");
  EXPECT_EQ(mine, (Floats{0, 0, 2, 3}));
  troika_pinned_buffer_release(registered);

  int polled = 0;
  int waited = 0;
  double seconds = -1;
  TROIKA_EXPECT_OK(troika_event_wait(downloaded));
  TROIKA_EXPECT_OK(troika_event_is_done(downloaded, &polled));
  TROIKA_EXPECT_OK(troika_event_wait_for(downloaded, 0, &waited));
  TROIKA_EXPECT_OK(troika_event_seconds_between(uploaded, downloaded, &seconds));
  EXPECT_TRUE(polled && waited);
  EXPECT_GE(seconds, 0);
  EXPECT_TRUE(refused(troika_event_on_done(downloaded, nullptr, nullptr), "`callback` is null"));
}

TEST_P(CRuntime, ReplaysAGraph) {
  troika_array* number = upload({2}, {1, 1});
  const auto square = [](const troika_queue* queue, void* array) {
    const auto* x = static_cast<const troika_array*>(array);
    return troika_matmul(queue, x, x, x, nullptr);
  };
  troika_graph* graph = make(troika_graph_release, troika_graph_create, c_device, +square, number);
  size_t count = 0;
  TROIKA_EXPECT_OK(troika_graph_get_count(graph, &count));
  EXPECT_GE(count, 1U);
  troika_trace_range* range = nullptr;
  TROIKA_EXPECT_OK(troika_trace_range_create(c_queue, "three squarings", &range));
  for (int replay = 0; replay < 3; ++replay) TROIKA_EXPECT_OK(troika_queue_replay(c_queue, graph));
  troika_trace_range_release(range);
  EXPECT_EQ(download(number), Floats{256});
}

TEST_P(CRuntime, PassesOnARecordersFailure) {
  troika_graph* graph = nullptr;
  const auto waits = [](const troika_queue* queue, void*) { return troika_queue_finish(queue); };
  EXPECT_TRUE(refused(troika_graph_create(c_device, waits, nullptr, &graph), "after troika_queue_finish: "));
  const auto gives_up = [](const troika_queue*, void*) { return -5; };
  EXPECT_TRUE(refused(troika_graph_create(c_device, gives_up, nullptr, &graph), "the recorder returned -5"));
  const auto throws = [](const troika_queue*, void*) -> troika_status { throw std::bad_alloc{}; };
  EXPECT_TRUE(
      returned(troika_graph_create(c_device, throws, nullptr, &graph), TROIKA_ERROR_OUT_OF_MEMORY, "host"));
  const auto throws_int = [](const troika_queue*, void*) -> troika_status { throw 1; };
  EXPECT_EQ(troika_graph_create(c_device, throws_int, nullptr, &graph), TROIKA_ERROR_DRIVER_FAILED);
  EXPECT_TRUE(refused(troika_graph_create(c_device, nullptr, nullptr, &graph), "`recorder` is null"));
}

TEST_P(CRuntime, BorrowsWhatItHandsOut) {
  troika_array* array = upload({1, 2}, {2});
  troika_buffer* own = buffer_of(array);
  troika_queue* queue = nullptr;
  troika_buffer* buffer = nullptr;
  const auto device_of = [&](const troika_queue* borrowed) {
    return make(troika_device_release, troika_queue_get_device, borrowed);
  };
  void* none = nullptr;
  if (device().backend() == Backend::cuda) {
    queue = make(troika_queue_release, troika_cuda_borrow_stream, native(troika_cuda_get_stream, c_queue));
    EXPECT_EQ(native(troika_cuda_get_context, device_of(queue)), native(troika_cuda_get_context, c_device));
    buffer = make(troika_buffer_release, troika_cuda_borrow_memory, device_of(queue),
                  native(troika_cuda_get_pointer, own), 8);
  } else if (device().backend() == Backend::opencl) {
    queue = make(troika_queue_release, troika_opencl_borrow_queue, native(troika_opencl_get_queue, c_queue));
    troika_device* owner =
        make(troika_device_release, troika_opencl_borrow_context, native(troika_opencl_get_context, c_device),
             native(troika_opencl_get_device, c_device));
    buffer = make(troika_buffer_release, troika_opencl_borrow_memory, owner,
                  native(troika_opencl_get_memory, own));
  } else {
    troika_device* owner =
        make(troika_device_release, troika_tbb_borrow_arena, native(troika_tbb_get_arena, c_device));
    queue = make(troika_queue_release, troika_queue_create, owner);
    buffer = make(troika_buffer_release, troika_host_borrow_memory, owner,
                  native(troika_host_get_pointer, own), 8);
    EXPECT_TRUE(refused(troika_opencl_get_memory(own, &none), "cpu"));
  }
  EXPECT_EQ(
      info_of(troika_device_get_info, make(troika_device_release, troika_buffer_get_device, buffer)).backend,
      static_cast<int>(device().backend()));
  TROIKA_EXPECT_OK(troika_queue_fill_bytes(queue, 0, buffer, 0, 4));
  TROIKA_EXPECT_OK(troika_queue_finish(queue));
  EXPECT_EQ(download(array), (Floats{0, 2}));
}

class CTuning : public CDeviceTest {};
TROIKA_ON_BACKEND(CTuning, Backend::cpu);

TEST_P(CTuning, StoresFindsListsAndClears) {
  const Folder folder;
  const ScopedTuningFile file{device(), folder.path("tuning.txt")};
  size_t length = 0;
  TROIKA_EXPECT_OK(troika_tuning_get_path(nullptr, 0, &length));
  EXPECT_EQ(length, folder.path("tuning.txt").size());

  troika_tuning_entry entry = defaults(troika_tuning_entry_init);
  entry.operation = "my.scan";
  entry.problem_class = "long";
  entry.seconds = 0.5;
  EXPECT_TRUE(refused(troika_tuning_store(c_device, &entry), "`variant` is null"));
  entry.variant = "wide";
  TROIKA_EXPECT_OK(troika_tuning_store(c_device, &entry));
  char text[5] = "";
  EXPECT_TRUE(refused(troika_tuning_find(c_device, "my.scan", "long", text, 4, &length), "takes 5 bytes"));
  TROIKA_EXPECT_OK(troika_tuning_find(c_device, "my.scan", "long", text, sizeof text, &length));
  EXPECT_STREQ(text, "wide");
  for (const int use : {0, 1}) {
    int has = -1;
    TROIKA_EXPECT_OK(troika_tuning_use(c_device, use));
    TROIKA_EXPECT_OK(troika_tuning_has(c_device, &has));
    EXPECT_EQ(has, use);
  }

  troika_tuning_list* list = make(troika_tuning_list_release, troika_tuning_list_create, c_device);
  size_t count = 0;
  TROIKA_EXPECT_OK(troika_tuning_list_get_count(list, &count));
  EXPECT_EQ(count, 1U);
  entry = defaults(troika_tuning_entry_init);
  EXPECT_TRUE(refused(troika_tuning_list_get_entry(list, 1, &entry), "`index` is 1"));
  ASSERT_EQ(troika_tuning_list_get_entry(list, 0, &entry), TROIKA_OK);
  EXPECT_STREQ(entry.problem_class, "long");
  EXPECT_EQ(entry.seconds, 0.5);
  EXPECT_EQ(entry.driver, device().info().driver);
  TROIKA_EXPECT_OK(troika_tuning_clear(c_device, "my.scan", "short", &count));
  EXPECT_EQ(count, 0U);
  TROIKA_EXPECT_OK(troika_tuning_clear(c_device, nullptr, nullptr, &count));
  EXPECT_EQ(count, 1U);
}

}  // namespace
}  // namespace troika::test
