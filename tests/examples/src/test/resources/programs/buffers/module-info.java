module buffers {
  requires dev.dovetail.buffer;
}
