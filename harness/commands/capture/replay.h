/* Replays the launches at once, to find the elements that a later replay must not be judged by. */
#pragma once

#include "commands/capture/recording.h"

/* `draft` is the path of the suite as suite_write() drafts it. A launch that was not seen to end
 * gets its `after` from here. */
bool replay_all(Recording *recording, const char *draft, GError **error);
