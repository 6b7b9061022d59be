/** The engine: shuffles, collectives and messages between ranks. */
@SuppressWarnings("module") // The targets of the qualified export are built later.
module dev.dovetail.engine {
  requires transitive dev.dovetail.buffer;
  requires com.lmax.disruptor;
  requires jdk.management;
  requires static jdk.jfr;
  requires static org.jspecify;

  exports dev.dovetail.engine;
  exports dev.dovetail.rendezvous;
  exports dev.dovetail.engine.internal.config to
      dev.dovetail.cli,
      dev.dovetail.monitor,
      dev.dovetail.redis;
  exports dev.dovetail.engine.internal.codec to
      dev.dovetail.compression;

  uses dev.dovetail.engine.internal.codec.Codec;
  uses dev.dovetail.rendezvous.RendezvousProvider;
}
