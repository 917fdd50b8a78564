package io.coxswain.model;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Describes a record component for the generated CRDs, beyond what its Java type says. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface CrdSchemaHint {

  /** The description that {@code kubectl explain} shows. */
  String value();

  /**
   * The Kubernetes type or the record that supplies the schema of a field of raw JSON. For a list
   * or a map, it is the type of the elements.
   */
  Class<?> of() default Void.class;

  boolean required() default false;

  /** For a list, the field that identifies an element, so that several writers can share it. */
  String key() default "";

  /** JSON that the API server stores when the field is absent. */
  String byDefault() default "";

  /** A CEL rule that the API server enforces. */
  String rule() default "";

  /** The message that the API server gives when {@link #rule} is broken. */
  String otherwise() default "";
}
