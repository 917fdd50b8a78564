package io.coxswain.release;

import java.io.File;
import java.io.IOException;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.xml.sax.SAXException;

/** The version in {@code pom.xml}, which every other file must follow. */
public final class ProjectVersion {
  public static final String CURRENT = read();

  private ProjectVersion() {}

  private static String read() {
    try {
      return XPathFactory.newInstance()
          .newXPath()
          .evaluate(
              "/project/version",
              DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new File("pom.xml")));
    } catch (IOException
        | ParserConfigurationException
        | SAXException
        | XPathExpressionException e) {
      throw new IllegalStateException(e);
    }
  }
}
