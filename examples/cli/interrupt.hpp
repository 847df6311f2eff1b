#pragma once

namespace catmotif::cli {

/// From now on SIGINT, SIGTERM and SIGHUP only set `interrupted`, and end the program once it has finished its work.
/// Another that comes over a second later ends it at once.
void defer_interrupts();

[[nodiscard]] bool interrupted() noexcept;

}  // namespace catmotif::cli
