package io.coxswain.cli.client;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.kube.StartupException;
import io.coxswain.view.JobFilter;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how to reach the operator's HTTP API. */
public final class ServerFlags {
  private static final String VARIABLE = "COXSWAIN_SERVER";
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[::1]");
  private static final Pattern TOKEN_PARAMETER = Pattern.compile("(?:^|&)token=([^&]+)");
  private static final Pattern TOKEN = Pattern.compile("\\uFEFF?\\s*(?:(?i)bearer +)?([!-~]+)\\s*");

  @Option(
      names = "--server",
      paramLabel = "URL",
      description =
          "The operator's address, which may end in ?token=TOKEN. Default: $"
              + VARIABLE
              + ", or else a port is forwarded to the operator.")
  String server = requireNonNullElse(System.getenv(VARIABLE), "");

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "A Kubernetes token for the operator. Default: that of the kubeconfig.")
  @Nullable Path tokenFile;

  @Option(
      names = "--certificate-authority",
      paramLabel = "FILE",
      description = "The certificate to trust for an https:// --server, as PEM.")
  @Nullable Path authority;

  @Option(
      names = "--operator-namespace",
      paramLabel = "NAME",
      description = "Where the operator runs, for forwarding a port. Default: coxswain-system.")
  String operatorNamespace = "coxswain-system";

  /** Throws {@link IllegalArgumentException} if an option is wrong. */
  public void check() {
    JobFilter.parse(Map.of("namespace", operatorNamespace));
    address();
    tokenInAddress();
  }

  public boolean hasAddress() {
    return !server.isBlank();
  }

  /**
   * The address without its query and final slash. No message quotes it, since it can hold a token.
   */
  Optional<URI> address() {
    if (!hasAddress()) {
      return Optional.empty();
    }
    URI url = parse();
    if (url.getScheme().equals("http") && !LOOPBACK.matcher(url.getHost()).matches()) {
      throw new IllegalArgumentException(
          "--server must be an https:// address unless it is on this machine, because it is sent a"
              + " token");
    }
    return Optional.of(
        URI.create(
            url.getScheme()
                + "://"
                + url.getRawAuthority()
                + url.getRawPath().replaceFirst("/+$", "")));
  }

  /** The token that the options give, if any. */
  Optional<String> token() {
    if (tokenFile == null) {
      return tokenInAddress();
    }
    try {
      Matcher token = TOKEN.matcher(Files.readString(tokenFile));
      if (!token.matches()) {
        throw new StartupException("the token file " + tokenFile + " does not hold one token");
      }
      return Optional.of(token.group(1));
    } catch (IOException e) {
      throw new StartupException("cannot read the token file " + tokenFile, e);
    }
  }

  private Optional<String> tokenInAddress() {
    Matcher parameter =
        TOKEN_PARAMETER.matcher(hasAddress() ? requireNonNullElse(parse().getQuery(), "") : "");
    if (!parameter.find()) {
      return Optional.empty();
    }
    Matcher token = TOKEN.matcher(parameter.group(1));
    if (!token.matches()) {
      throw new IllegalArgumentException("the token in --server has a character that no token has");
    }
    return Optional.of(token.group(1));
  }

  private URI parse() {
    String remedy = "--server must be an address such as https://coxswain.example.com/";
    try {
      URI url = new URI(server.strip());
      if (url.getHost() == null
          || url.getUserInfo() != null
          || url.getPort() > 65_535
          || !String.valueOf(url.getScheme()).matches("https?")) {
        throw new IllegalArgumentException(remedy);
      }
      return url;
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(remedy, e);
    }
  }
}
