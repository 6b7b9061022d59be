package dev.dovetail.engine.internal.lifecycle;

/** A start or reset that the engine has asked for. */
public interface EpochRequest {
  EpochSettings settings();

  /** The old epoch has ended here, and this one's options take effect. */
  void apply();

  /** Every rank has joined; takes the smallest of their largest chunks. */
  void ready(int epoch, int maxChunkBytes);
}
