package io.coxswain.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.coxswain.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks responses against the OpenAPI file. */
public final class OpenApi {
  static final JsonNode FILE = read();

  private static final SchemaRegistry SCHEMAS =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);

  private OpenApi() {}

  /** Fails unless the file describes this response to a GET. */
  static void check(String path, int status, String type, String body) {
    List<String> routes =
        FILE.path("paths").propertyNames().stream()
            .filter(route -> path.matches(route.replaceAll("\\{\\w+}", "[^/]+")))
            .toList();
    assertThat(routes).as("the routes for %s", path).hasSize(1);
    JsonNode response =
        follow(FILE.path("paths").path(routes.get(0)).at("/get/responses/" + status));
    JsonNode content = response.path("content").path(type.replaceAll(";.*", ""));
    assertThat(content.isObject())
        .as("%s may give %d as %s: %s", path, status, type, body)
        .isTrue();
    if (content.has("schema")) {
      check(content.get("schema"), Json.parse(body));
    }
  }

  public static void check(String schema, JsonNode value) {
    check(Json.object().put("$ref", "#/components/schemas/" + schema), value);
  }

  static JsonNode follow(JsonNode node) {
    return node.has("$ref") ? FILE.at(Json.text(node, "$ref").substring(1)) : node;
  }

  private static void check(JsonNode schema, JsonNode value) {
    ObjectNode root = closed(schema);
    root.set("$defs", FILE.at("/components/schemas").deepCopy());
    root.path("$defs").findParents("items").stream()
        .filter(array -> array.path("items").has("$ref"))
        .forEach(array -> ((ObjectNode) array).set("items", closed(array.get("items"))));
    assertThat(
            SCHEMAS
                .getSchema(Json.write(root).replace("#/components/schemas/", "#/$defs/"))
                .validate(value))
        .isEmpty();
  }

  /**
   * Forbids undeclared fields. The file allows them so that later releases can add some, but it
   * must declare every field that this release sends.
   */
  private static ObjectNode closed(JsonNode schema) {
    return ((ObjectNode) schema.deepCopy()).put("unevaluatedProperties", false);
  }

  private static JsonNode read() {
    try (InputStream file = StaticFileRoutes.class.getResourceAsStream("openapi.yaml")) {
      return Json.MAPPER.valueToTree(new Yaml().load(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
