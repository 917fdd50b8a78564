package io.coxswain.model;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** What a CRD says about a field, beyond its Java type. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface CrdField {

  /** The description that {@code kubectl explain} shows. */
  String value();

  /** The Kubernetes type whose schema a field of raw JSON has, or a list's or map's elements. */
  Class<?> of() default Void.class;

  boolean required() default false;

  /** JSON that the API server stores when the field is absent. */
  String byDefault() default "";

  /** A CEL rule that the API server enforces. */
  String rule() default "";

  /** What the API server says when the rule is broken. */
  String otherwise() default "";
}
