// Each argument is an action and its subject, such as "read notes.txt". The program tries it, and prints whether it could.

#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

static int put(const char* path, const char* mode) {
  FILE* file = fopen(path, mode);
  return file && fputs("new", file) >= 0 && fclose(file) == 0;
}

static int show(FILE* file) {
  char text[100] = "";
  return file && fread(text, 1, sizeof text - 1, file) && printf("[%s]", text);
}

static int reach(int type, const char* port) {
  struct sockaddr_in address = {AF_INET, htons(atoi(port)), {htonl(INADDR_LOOPBACK)}};
  return connect(socket(AF_INET, type, 0), (struct sockaddr*)&address, sizeof address) == 0;
}

// A name that starts with @ is abstract.
static int reach_unix(const char* name) {
  struct sockaddr_un address = {AF_UNIX};
  strcpy(address.sun_path, name);
  if (*name == '@') *address.sun_path = 0;
  return connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr*)&address, sizeof(sa_family_t) + strlen(name)) == 0;
}

static int forks(void) {
  const pid_t child = fork();
  if (child == 0) _exit(0);
  return child > 0 && waitpid(child, 0, 0) == child;
}

static void* rest(void* unused) {
  for (;;) pause();
}

static int start_thread(void) {
  pthread_t thread;
  return pthread_create(&thread, 0, rest, 0) == 0;
}

static int write_files(int count, int mebibytes) {
  static char block[1 << 20];
  for (int i = 0; i < count; ++i) {
    char name[20];
    sprintf(name, "file-%d", i);
    const int file = creat(name, 0600);
    for (int k = 0; k < mebibytes; ++k) write(file, block, sizeof block);
    close(file);
  }
  return 1;
}

static int attempt(const char* action, const char* subject) {
#define ACTION(name, result) \
  if (strcmp(action, name) == 0) return result
  const int number = atoi(subject);
  const size_t mebibytes = (size_t)number << 20;
  char text[4096];
  struct rlimit limit = {0, 0};
  ACTION("read", open(subject, O_RDONLY) >= 0);
  ACTION("show", show(*subject ? fopen(subject, "r") : stdin));
  ACTION("list", opendir(subject) != 0);
  ACTION("write", put(subject, "w"));
  ACTION("append", put(subject, "a"));
  ACTION("write-directly", syscall(SYS_open, subject, O_WRONLY) >= 0);
  ACTION("truncate", truncate(subject, 0) == 0);
  ACTION("truncate-reading", syscall(SYS_open, subject, O_RDONLY | O_TRUNC) >= 0);
  ACTION("chmod", chmod(subject, 0700) == 0);
  ACTION("fchmod", fchmod(open(subject, O_RDONLY), 0700) == 0);
  ACTION("chown", chown(subject, getuid(), getgid()) == 0);
  ACTION("touch", utimes(subject, 0) == 0);
  ACTION("xattr", setxattr(subject, "user.mark", "x", 1, 0) == 0);
  ACTION("link", link(subject, "hard") == 0);
  ACTION("symlink", symlink(subject, "soft") == 0);
  ACTION("move", rename(subject, "moved") == 0);
  ACTION("remove", remove(subject) == 0);
  ACTION("mkdir", mkdir(subject, 0777) == 0);
  ACTION("where", printf("<%s>", getcwd(text, sizeof text)));
  ACTION("tcp", reach(SOCK_STREAM, subject));
  ACTION("udp", reach(SOCK_DGRAM, subject));
  ACTION("unix", reach_unix(subject));
  ACTION("system", system(subject) == 0);
  ACTION("fork", forks());
  ACTION("exec", execl(subject, subject, "--version", (char*)0) == 0);
  ACTION("signal", kill(number, SIGCONT) == 0);
  ACTION("own-signals", fcntl(STDOUT_FILENO, F_SETOWN, number) == 0);
  ACTION("trace", ptrace(PTRACE_SEIZE, number, 0, 0) == 0);
  ACTION("limit", prlimit(number, RLIMIT_CORE, &limit, 0) == 0);
  ACTION("outlive", prctl(PR_SET_PDEATHSIG, 0) == 0);
  ACTION("variable", getenv(subject) != 0);
  ACTION("descriptor", fcntl(number, F_GETFD) >= 0);
  ACTION("share", mmap(0, 4096, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
  ACTION("thread", start_thread());
  ACTION("abort", (abort(), 1));
  ACTION("number", printf("%d\n", getpid()));
  ACTION("rest", rest(0) != 0);
  ACTION("fill-memory", memset(malloc(mebibytes), 1, mebibytes) != 0);
  ACTION("fill-file", write_files(1, number));
  ACTION("fill-files", write_files(number, 1));
  ACTION("make-files", write_files(number, 0));
  while (strcmp(action, "threads") == 0) start_thread(), usleep(100);
  while (strcmp(action, "chatter") == 0) printf("%4000s\n", subject);
  exit(2);
}

int cudaGetLastError(void);

int main(int count, char** arguments) {
  for (int i = 1; i < count; ++i) {
    char* action = strdup(arguments[i]);
    char* subject = strchrnul(action, ' ');
    if (*subject) *subject++ = 0;
    const int could = attempt(action, subject);
    printf("%s: %s\n", arguments[i], could ? "yes" : "no");
  }
  return cudaGetLastError();
}
