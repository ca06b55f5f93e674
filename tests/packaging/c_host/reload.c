// reload PLUGIN DEVICE: loads the plugin, has it work, and unloads it, many times. Knows nothing of Troika.
#include <dlfcn.h>
#include <semaphore.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { rounds = 10, unavailable = 3, skipped = 77 };

typedef void Callback(int status, const char* message, void* user_data);
typedef int Work(const char* device, float value, Callback* on_done);

static sem_t called;

static void on_done(int status, const char* message, void* user_data) { sem_post(&called); }

int main(int argc, char** argv) {
  if (argc != 3 || sem_init(&called, 0, 0) != 0) return 2;
  alarm(120);  // Unloading Troika itself would lose the callback, and the wait below would never end.
  for (int round = 1; round <= rounds; ++round) {
    void* plugin = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    if (plugin == NULL) {
      fprintf(stderr, "%s\n", dlerror());
      return 1;
    }
    const int status = ((Work*)dlsym(plugin, "work"))(argv[2], (float)round, on_done);
    if (status != 0) return status == unavailable ? skipped : 1;
    if (dlclose(plugin) != 0) return 1;
    sem_wait(&called);  // Troika's threads may still be busy when the plugin goes.
  }

  // Handlers that Troika left for fork and exit must still be there to run.
  const pid_t child = fork();
  if (child == 0) _exit(0);
  int outcome = 1;
  waitpid(child, &outcome, 0);
  return outcome == 0 ? 0 : 1;
}
