package dev.dovetail.profile.internal.trace;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A rank's profile at one moment. Nobody changes the arrays.
 *
 * @param sentBytes payload bytes to each rank in the last window
 * @param earlier the windows before it that had operations, oldest first
 * @param clockOffsets each peer's clock minus this rank's
 * @param clockErrors how wrong each offset can be
 */
@SuppressWarnings("ArrayRecordComponent")
public record ProfileData(
    boolean enabled,
    long[] sentBytes,
    WindowData window,
    List<WindowData> earlier,
    @Nullable Activity activity,
    long[] clockOffsets,
    long[] clockErrors) {}
