package dev.dovetail.engine.internal.config;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.UnrecoverableKeyException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.security.cert.X509Certificate;
import java.util.Collections;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * The files from which a TLS context is made.
 *
 * @param trustStore null to trust only the key store's own certificates
 * @param password of both stores and of the key
 */
public record TlsStores(@Nullable Path keyStore, @Nullable Path trustStore, String password) {
  public static final TlsStores NONE = new TlsStores(null, null, "");

  /** Returns these with what the variables set. */
  public TlsStores with(Variables variables) {
    return new TlsStores(
        variables.parse("DOVETAIL_TLS_KEY_STORE", Path::of).orElse(keyStore),
        variables.parse("DOVETAIL_TLS_TRUST_STORE", Path::of).orElse(trustStore),
        variables.text("DOVETAIL_TLS_PASSWORD").orElse(password));
  }

  public boolean isSet() {
    return keyStore != null || trustStore != null;
  }

  /**
   * Reads the stores, if there are any.
   *
   * @throws IllegalArgumentException naming the file that cannot be used
   */
  public @Nullable SSLContext load() {
    if (keyStore == null && trustStore != null) {
      throw new IllegalArgumentException(
          "TLS needs a key store as well as a trust store: set DOVETAIL_TLS_KEY_STORE");
    }
    return loadForReader();
  }

  /** As {@link #load}, for a client that need not show a certificate. */
  public @Nullable SSLContext loadForReader() {
    Path trusted = trustStore == null ? keyStore : trustStore;
    if (trusted == null) {
      return null;
    }
    Path reading = keyStore == null ? trusted : keyStore;
    try {
      KeyManager[] keys = keyStore == null ? null : keyManagers(open(keyStore));
      reading = trusted;
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(open(trusted));
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys, trust.getTrustManagers(), null);
      return context;
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "cannot use "
              + reading
              + " as a PKCS12 or JKS store for TLS: "
              + e.getMessage()
              + (e.getCause() instanceof UnrecoverableKeyException
                  ? "; check DOVETAIL_TLS_PASSWORD"
                  : ""),
          e);
    }
  }

  private KeyStore open(Path store) throws IOException, GeneralSecurityException {
    return KeyStore.getInstance(store.toFile(), password.toCharArray());
  }

  private KeyManager[] keyManagers(KeyStore own) throws GeneralSecurityException {
    requireValidKey(own);
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(own, password.toCharArray());
    return keys.getKeyManagers();
  }

  /** A peer does not check the dates of a certificate that it trusts directly. */
  private static void requireValidKey(KeyStore own) throws GeneralSecurityException {
    String fault = "it holds no private key";
    for (String alias : Collections.list(own.aliases())) {
      if (own.isKeyEntry(alias)
          && own.getCertificate(alias) instanceof X509Certificate certificate) {
        try {
          certificate.checkValidity();
          return;
        } catch (CertificateExpiredException e) {
          fault = "its certificate has expired, at " + certificate.getNotAfter().toInstant();
        } catch (CertificateNotYetValidException e) {
          fault = "its certificate is not valid before " + certificate.getNotBefore().toInstant();
        }
      }
    }
    throw new KeyStoreException(fault);
  }

  /** Leaves out the password. */
  @Override
  public String toString() {
    return "TlsStores[" + keyStore + ", " + trustStore + "]";
  }
}
