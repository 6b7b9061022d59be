package dev.dovetail.engine.internal.exchange;

import dev.dovetail.buffer.internal.Account;
import dev.dovetail.engine.internal.event.CallerListener;
import org.jspecify.annotations.Nullable;

/**
 * On whose behalf an operation runs.
 *
 * @param query null outside any, as is the account
 * @param account is charged for what the operation receives and allocates
 */
public record Caller(
    @Nullable QueryScope query, @Nullable Account account, CallerListener listener) {}
