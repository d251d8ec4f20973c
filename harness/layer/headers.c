/* Finding a program's headers takes a preprocessor, so clvet itself is asked to do it. */
#include "layer.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns the pipe from which to read its answer, or NULL. */
static FILE *start_clvet(ContentName description, pid_t *child)
{
    char *words[] = {getenv(CAPTURE_PROGRAM), CAPTURE_HEADERS_COMMAND, description.text, NULL};
    posix_spawn_file_actions_t actions;
    int ends[2];

    if (!words[0] || !*description.text || pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    bool is_running = posix_spawn(child, words[0], &actions, NULL, words, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);

    FILE *answer = is_running ? fdopen(ends[0], "r") : NULL;
    if (!answer)
        close(ends[0]);
    return answer;
}

/* The application may reap the child first, so a whole answer is known by the NUL at its end. */
ContentName headers_put_in(const char *description)
{
    ContentName name = {""};
    pid_t child = 0;
    FILE *answer = start_clvet(log_content(description, strlen(description)), &child);
    char *text = NULL;
    size_t room = 0;

    if (!answer)
        return name;
    ssize_t size = getdelim(&text, &room, '\0', answer);
    if (size > 0 && text[size - 1] == '\0')
        name = log_content(text, (size_t)size - 1);
    free(text);
    fclose(answer);
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    return name;
}
