/** The codecs that the engine finds as services. Its compression threads call them. */
@NullMarked
package dev.dovetail.compression.internal;

import org.jspecify.annotations.NullMarked;
