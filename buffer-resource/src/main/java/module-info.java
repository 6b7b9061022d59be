/** Implements the package {@code dev.dovetail.buffer}, which {@code dev.dovetail.stats} exports. */
@SuppressWarnings({"module", "requires-transitive-automatic"})
module dev.dovetail.buffer {
  requires transitive dev.dovetail.stats;
  // Static, because jlink refuses an automatic module.
  requires static transitive chronicle.bytes;
  // Chronicle needs it and, as an automatic module, cannot say so.
  requires org.slf4j;
  requires java.logging;
  requires jdk.management;
  requires jdk.unsupported;
  requires static jdk.jfr;
  requires static org.jspecify;

  exports dev.dovetail.buffer.internal to
      dev.dovetail.arrow,
      dev.dovetail.cli,
      dev.dovetail.engine;

  provides dev.dovetail.buffer.internal.provider.BufferProvider with
      dev.dovetail.buffer.internal.PooledBufferProvider;
}
