#include "bindings/c/model.hpp"

#include "bindings/c/handles.hpp"
#include "troika/predict.hpp"

using namespace troika;
using namespace troika::c;

namespace {

/// Cuts a text that is too long.
void put_text(std::string_view text, std::span<char> field) {
  field[text.copy(field.data(), field.size() - 1)] = 0;
}

std::string text_in(std::span<const char> field, const char* name) {
  const auto end = std::ranges::find(field, 0);
  if (end == field.end()) refuse("`{}` has no terminating zero in its {} bytes", name, field.size());
  return {field.begin(), end};
}

/// Calls `visit(c, cpp)` with each pair of numbers that the two structs have in common.
template <typename C, typename Cpp, typename Visit>
void for_each_limit(C& c, Cpp& cpp, const Visit& visit) {
  visit(c.multiprocessors, cpp.multiprocessors);
  visit(c.clock_mhz, cpp.clock_mhz);
  visit(c.processors, cpp.processors);
  visit(c.f64_processors, cpp.f64_processors);
  visit(c.operations_per_clock, cpp.operations_per_clock);
  visit(c.warp_width, cpp.warp_width);
  visit(c.max_warps, cpp.max_warps);
  visit(c.max_blocks, cpp.max_blocks);
  visit(c.max_block_threads, cpp.max_block_threads);
  visit(c.registers, cpp.registers);
  visit(c.max_thread_registers, cpp.max_thread_registers);
  visit(c.register_unit, cpp.register_unit);
  visit(c.warp_unit, cpp.warp_unit);
  visit(c.registers_by_block, cpp.registers_by_block);
  visit(c.shared_bytes, cpp.shared_bytes);
  visit(c.max_block_shared_bytes, cpp.max_block_shared_bytes);
  visit(c.reserved_shared_bytes, cpp.reserved_shared_bytes);
  visit(c.shared_unit, cpp.shared_unit);
}

troika_architecture architecture_to_c(const Architecture& chip) {
  troika_architecture result{};
  put_text(chip.name, result.name);
  put_text(chip.card, result.card);
  for_each_limit(result, chip, [](auto& to, auto from) { to = from; });
  return result;
}

Architecture read_architecture(const troika_architecture* architecture) {
  const troika_architecture given =
      read_struct(need(architecture, "architecture"), architecture_to_c({}), "architecture");
  Architecture chip{.name = text_in(given.name, "name"), .card = text_in(given.card, "card")};
  for_each_limit(given, chip, [](auto from, auto& to) { to = from; });
  return chip;
}

troika_work work_to_c(const Work& work) {
  troika_work result{.struct_size = 0,
                     .flops = work.flops,
                     .bytes = work.bytes,
                     .input_bytes = work.input_bytes,
                     .output_bytes = work.output_bytes,
                     .threads = work.threads,
                     .coupled_bytes = work.coupled_bytes,
                     .block_shared_bytes = work.block_shared_bytes,
                     .type = static_cast<troika_type>(work.type),
                     .block_threads = work.block_threads,
                     .launches = work.launches,
                     .kernel = {}};
  put_text(work.kernel, result.kernel);
  return result;
}

Work read_work(const troika_work* work) {
  const troika_work given = read_struct(need(work, "work"), work_to_c({}), "work");
  return {.flops = given.flops,
          .bytes = given.bytes,
          .input_bytes = given.input_bytes,
          .output_bytes = given.output_bytes,
          .type = element_type(given.type),
          .threads = given.threads,
          .block_threads = given.block_threads,
          .block_shared_bytes = given.block_shared_bytes,
          .coupled_bytes = given.coupled_bytes,
          .launches = given.launches,
          .kernel = text_in(given.kernel, "kernel")};
}

constexpr troika_predict_options default_options{0, PredictOptions{}.transfers, PredictOptions{}.startup,
                                                 PredictOptions{}.calls};

PredictOptions read_options(const troika_predict_options* options) {
  const troika_predict_options given = read_struct(options, default_options, "options");
  return {.transfers = given.transfers != 0, .startup = given.startup != 0, .calls = given.calls};
}

}  // namespace

void c::describe(const Occupancy& held, troika_occupancy* result) {
  write_struct(result,
               {.struct_size = 0,
                .fraction = held.fraction,
                .blocks = held.blocks,
                .warps = held.warps,
                .threads = held.threads,
                .limit = static_cast<troika_resource>(held.limit),
                .blocks_by_warps = held.blocks_by_warps,
                .blocks_by_registers = held.blocks_by_registers.value_or(-1),
                .blocks_by_shared_memory = held.blocks_by_shared_memory.value_or(-1)},
               "result");
}

void c::describe(const Work& stated, troika_work* work) { write_struct(work, work_to_c(stated), "work"); }

troika_status troika_architecture_init(troika_architecture* architecture, size_t struct_size) {
  return guard([&] { write_struct(architecture, struct_size, architecture_to_c({}), "architecture"); });
}

troika_status troika_architecture_names(troika_string_list** names) {
  return create(names, architecture_names);
}

troika_status troika_architecture_named(const char* name, troika_architecture* architecture) {
  return guard([&] {
    write_struct(architecture, architecture_to_c(architecture_named(need(name, "name"))), "architecture");
  });
}

troika_status troika_architecture_of(const troika_device* device, troika_architecture* architecture) {
  return guard([&] {
    const DeviceInfo& info = get(device, "device").info();
    const std::optional<Architecture> chip = architecture_of(info);
    if (!chip)
      fail(ErrorCode::unsupported, "{} ({}) is not a GPU of a known architecture", info.id, info.name);
    write_struct(architecture, architecture_to_c(*chip), "architecture");
  });
}

troika_status troika_architecture_get_resident_threads(const troika_architecture* architecture,
                                                       int64_t* threads) {
  return answer(threads, [&] { return read_architecture(architecture).resident_threads(); });
}

troika_status troika_architecture_get_peak_flops(const troika_architecture* architecture, troika_type type,
                                                 double* flops) {
  return answer(flops, [&] { return read_architecture(architecture).peak_flops(element_type(type)); });
}

troika_status troika_block_occupancy(const troika_architecture* architecture, int threads, int registers,
                                     size_t shared_bytes, troika_occupancy* result) {
  return guard([&] {
    describe(occupancy(read_architecture(architecture), {threads, registers, shared_bytes}), result);
  });
}

troika_status troika_work_init(troika_work* work, size_t struct_size) {
  return guard([&] { write_struct(work, struct_size, work_to_c({}), "work"); });
}

troika_status troika_profile_of(const troika_device* device, troika_profile** profile) {
  return create(profile, [&] { return profile_of(get(device, "device").info()); });
}

troika_status troika_profile_get_model(const troika_profile* profile, troika_device_model* model) {
  return guard([&] {
    const DeviceModel found = model_of(get(profile, "profile"));
    write_struct(model,
                 {.struct_size = 0,
                  .multiprocessors = found.multiprocessors,
                  .processors = found.processors,
                  .warp_width = found.warp_width,
                  .is_measured = found.is_measured,
                  .shared_bytes = found.shared_bytes,
                  .speed = found.speed,
                  .access_cost = found.access_cost,
                  .f64_cost = found.f64_cost,
                  .launch_seconds = found.launch_seconds,
                  .wait_seconds = found.wait_seconds,
                  .transfer_seconds = found.transfer_seconds,
                  .upload_rate = found.upload_rate,
                  .download_rate = found.download_rate,
                  .startup_seconds = found.startup_seconds},
                 "model");
  });
}

troika_status troika_predict_options_init(troika_predict_options* options, size_t struct_size) {
  return guard([&] { write_struct(options, struct_size, default_options, "options"); });
}

troika_status troika_predict(const troika_profile* profile, const troika_work* work,
                             const troika_predict_options* options, troika_prediction* prediction) {
  return guard([&] {
    const Prediction found = predict(get(profile, "profile"), read_work(work), read_options(options));
    troika_prediction result{.struct_size = 0,
                             .seconds = found.seconds,
                             .startup_seconds = found.startup_seconds,
                             .transfer_seconds = found.transfer_seconds,
                             .kernel_seconds = found.kernel_seconds,
                             .arithmetic_seconds = found.arithmetic_seconds,
                             .memory_seconds = found.memory_seconds,
                             .launch_seconds = found.launch_seconds,
                             .bottleneck = static_cast<troika_bottleneck>(found.bottleneck),
                             .is_calibrated = found.is_calibrated,
                             .obstacle = {}};
    put_text(found.obstacle, result.obstacle);
    write_struct(prediction, result, "prediction");
  });
}

troika_status troika_choose_profile(const troika_profile* const* profiles, size_t count,
                                    const troika_work* work, const troika_predict_options* options,
                                    size_t* index) {
  return answer(index, [&] {
    return choose_profile(profiles_at(profiles, count), read_work(work), read_options(options));
  });
}

troika_status troika_choose_device(const troika_work* work, const troika_predict_options* options,
                                   troika_device** device) {
  return create(device, [&] { return choose_device(read_work(work), read_options(options)); });
}
