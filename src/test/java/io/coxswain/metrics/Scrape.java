package io.coxswain.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.testing.CoxswainProcess;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses a scrape in Prometheus's text format. */
public record Scrape(String text) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final Pattern SAMPLE = Pattern.compile("(?m)^(\\w+)(?:\\{(.*)})? (\\S+)$");
  private static final Pattern LABEL = Pattern.compile("(\\w+)=\"([^\"]*)\"");

  record Sample(String name, Map<String, String> labels, double value) {}

  public static Scrape of(CoxswainProcess operator) {
    return at(operator.httpPort());
  }

  static Scrape at(int port) {
    URI address = URI.create("http://127.0.0.1:" + port + "/metrics");
    HttpResponse<String> response =
        HTTP.sendAsync(
                HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.ofString())
            .join();
    assertThat(response.statusCode()).isEqualTo(200);
    assertThat(response.headers().firstValue("content-type"))
        .contains("text/plain; version=0.0.4; charset=utf-8");
    return new Scrape(response.body());
  }

  List<Sample> samples(String name) {
    return SAMPLE
        .matcher(text)
        .results()
        .filter(line -> line.group(1).equals(name))
        .map(line -> new Sample(name, labels(line.group(2)), Double.parseDouble(line.group(3))))
        .toList();
  }

  /**
   * Adds up the series that have these labels, each written as {@code a=b}. At least one must
   * match.
   */
  public double sum(String name, String... labels) {
    List<Sample> matching =
        samples(name).stream()
            .filter(
                sample ->
                    sample.labels().entrySet().stream()
                        .map(Object::toString)
                        .toList()
                        .containsAll(List.of(labels)))
            .toList();
    assertThat(matching).as("%s%s", name, List.of(labels)).isNotEmpty();
    return matching.stream().mapToDouble(Sample::value).sum();
  }

  public double sum(MetricDefinition metric, String... labels) {
    return sum(metric.id(), labels);
  }

  private static Map<String, String> labels(String text) {
    Map<String, String> labels = new TreeMap<>();
    Matcher label = LABEL.matcher(text == null ? "" : text);
    while (label.find()) {
      labels.put(label.group(1), label.group(2));
    }
    return labels;
  }
}
