package dev.dovetail.engine;

import dev.dovetail.buffer.internal.Memory;
import dev.dovetail.engine.internal.channel.credit.Budget;
import dev.dovetail.engine.internal.channel.link.Links;
import dev.dovetail.engine.internal.exchange.Commands;
import dev.dovetail.engine.internal.worker.Wiring;
import dev.dovetail.stats.Statistics;

/** Builds an engine as {@link Startup} does, but over any wiring and without waiting for it. */
public record Assembly(Engine engine, Memory memory, Work<Void> started) {
  /** Small enough that a simulated job fills several files, and leaves some sparse. */
  private static final int SPILL_FILE_BYTES = 4 << 10;

  public Links links() {
    return engine.protocol.links;
  }

  public Budget budget() {
    return engine.protocol.lifecycle.settings().budget();
  }

  public long backlogBytes() {
    return engine.protocol.backlog.total();
  }

  public boolean isCommandRingFull() {
    return engine.protocol.commands.depth() == Commands.SLOTS;
  }

  public static Assembly of(Wiring wiring, Options options, long maxBuffers) {
    Statistics statistics = Statistics.create();
    long limit = options.memoryLimit().orElseThrow();
    long channels = wiring.compression() == null ? 0 : wiring.compression().bufferBytes();
    Budget budget =
        Budget.of(limit - channels, options.maxChunkSize(), wiring.ranks())
            .withLimit(limit, options.maxChunkSize())
            .withChannels(channels);
    Memory memory = new Memory(statistics, wiring.platform(), budget.limitBytes());
    memory.configure(
        budget.limitBytes(), budget.floorBytes(), options.spillDirectory(), options.timeout());
    memory.limitBuffers(maxBuffers);
    memory.sizeSpillFiles(SPILL_FILE_BYTES);
    Engine engine = new Engine(wiring, statistics, memory, budget, options);
    return new Assembly(engine, memory, engine.started());
  }
}
