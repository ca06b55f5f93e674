#include "tests/c/support.hpp"
#include "tests/io/fixtures.hpp"
#include "tests/runtime/support/fixture.hpp"

namespace troika::test {
namespace {

class CProfile : public CDeviceTest {
 protected:
  troika_profile* probe_launches() {
    const char* const group = "launch";
    auto options = defaults(troika_probe_options_init);
    options.groups = &group;
    options.group_count = 1;
    options.seconds = 0.01;
    return make(troika_profile_release, troika_probe, c_device, &options);
  }

  static double find(const troika_profile* profile, const char* name) {
    double value = -1;
    TROIKA_EXPECT_OK(troika_profile_find(profile, name, &value));
    return value;
  }
};
TROIKA_ON_BACKEND(CProfile, Backend::cpu);

TEST_P(CProfile, ListsWhatWasMeasured) {
  const troika_profile* profile = probe_launches();
  size_t count = 0;
  TROIKA_EXPECT_OK(troika_profile_get_count(profile, &count));
  EXPECT_EQ(count, 2U);
  troika_measurement second{};
  second.struct_size = sizeof second;
  TROIKA_EXPECT_OK(troika_profile_get_measurement(profile, 1, &second));
  EXPECT_STREQ(second.name, "launch.interval");
  EXPECT_STREQ(second.unit, "s");
  EXPECT_EQ(find(profile, second.name), second.value);
  EXPECT_EQ(find(profile, "rate.f32"), 0);
  EXPECT_TRUE(refused(troika_profile_get_measurement(profile, 2, &second), "`index` is 2"));
  EXPECT_STREQ(info_of(troika_profile_get_device_info, profile).id, "cpu:0");

  const char* first = nullptr;
  TROIKA_EXPECT_OK(
      troika_string_list_get_item(make(troika_string_list_release, troika_probe_groups), 0, &first));
  EXPECT_STREQ(first, "rate");
}

TEST_P(CProfile, IsStoredAndSaved) {
  const Folder folder;
  const std::string saved = folder.path("saved.json");
  const ScopedVariable file{"TROIKA_PROFILE_FILE", folder.path("profiles.json")};
  const troika_profile* profile = probe_launches();
  EXPECT_EQ(make(troika_profile_release, troika_profile_get_stored, c_device), nullptr);
  TROIKA_EXPECT_OK(troika_profile_store(profile));
  TROIKA_EXPECT_OK(troika_profile_save(saved.c_str(), &profile, 1));

  for (const troika_profile* again : {make(troika_profile_release, troika_profile_get_stored, c_device),
                                      make(troika_profile_release, troika_profile_load, saved.c_str(), 0)}) {
    EXPECT_EQ(find(again, "launch.latency"), find(profile, "launch.latency"));
  }
  EXPECT_EQ(make(troika_profile_release, troika_profile_load, saved.c_str(), 1), nullptr);
}

}  // namespace
}  // namespace troika::test
