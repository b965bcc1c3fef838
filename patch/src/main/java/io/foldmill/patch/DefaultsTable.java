package io.foldmill.patch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.foldmill.patch.methods.Defaults;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.StringJoiner;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** Restates one of Hadoop's files of defaults as the table that {@link Defaults} reads. */
final class DefaultsTable {
  private DefaultsTable() {}

  static byte[] of(byte[] xml) throws IOException {
    StringJoiner table = new StringJoiner(Defaults.SEPARATOR);
    NodeList properties = parse(xml).getElementsByTagName("property");
    for (int i = 0; i < properties.getLength(); i++) {
      Element property = (Element) properties.item(i);
      table.add(child(property, "name").trim());
      table.add(child(property, "value"));
      table.add(child(property, "final"));
    }
    return table.toString().getBytes(UTF_8);
  }

  private static Element parse(byte[] xml) throws IOException {
    try {
      return DocumentBuilderFactory.newDefaultInstance()
          .newDocumentBuilder()
          .parse(new ByteArrayInputStream(xml))
          .getDocumentElement();
    } catch (ParserConfigurationException | SAXException e) {
      throw new IOException(e);
    }
  }

  private static String child(Element property, String name) {
    NodeList children = property.getElementsByTagName(name);
    return children.getLength() == 0 ? "" : children.item(0).getTextContent();
  }
}
