package io.coxswain.cli.manifest;

import tools.jackson.databind.JsonNode;

/** One value at the top of a file, and the line on which it starts. */
public record Document(JsonNode root, int line, FieldLineNumbers lines) {}
