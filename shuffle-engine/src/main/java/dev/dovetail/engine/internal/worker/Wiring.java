package dev.dovetail.engine.internal.worker;

import dev.dovetail.buffer.internal.Platform;
import dev.dovetail.engine.internal.channel.Network;
import dev.dovetail.engine.internal.channel.compress.CompressedNetwork;
import dev.dovetail.engine.internal.loop.Threads;
import org.jspecify.annotations.Nullable;

/** Everything that a rank needs of the outside world: its place, connections, threads and disk. */
public record Wiring(
    int rank,
    int ranks,
    Network network,
    Threads threads,
    Platform platform,
    CompressedNetwork.@Nullable Terms compression) {}
