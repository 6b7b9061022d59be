module view {
  requires chronicle.bytes;
  requires dev.dovetail.buffer;
}
