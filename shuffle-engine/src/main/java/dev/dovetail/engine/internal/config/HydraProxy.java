package dev.dovetail.engine.internal.config;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The process through which MPICH's mpiexec starts the ranks of one host. */
final class HydraProxy {
  private HydraProxy() {}

  /**
   * Returns the address of the mpiexec that started this process. MPICH puts no job id in the
   * environment, but gives this address to the proxy on every host.
   */
  static Optional<String> controlAddress() {
    return Stream.iterate(
            ProcessHandle.current().parent(),
            Optional::isPresent,
            ancestor -> ancestor.flatMap(ProcessHandle::parent))
        .flatMap(Optional::stream)
        .map(ProcessHandle::info)
        .filter(info -> info.command().orElse("").endsWith("hydra_pmi_proxy"))
        .findFirst()
        .flatMap(ProcessHandle.Info::arguments)
        .map(List::of)
        .flatMap(
            words ->
                words.stream().dropWhile(w -> !w.equals("--control-port")).skip(1).findFirst());
  }
}
