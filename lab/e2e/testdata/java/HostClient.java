import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * A Kafka client as someone would run it from an IDE: HostClient PROPERTIES TOPIC.
 *
 * <p>It answers each line of its input with one line. A line is "read", or a producer's name and
 * then "send KEY VALUE", "begin", "commit" or "abort". Names that start with tx are transactional.
 */
public class HostClient {
    private final Properties settings = new Properties();
    private final Map<String, KafkaProducer<String, String>> producers = new HashMap<>();
    private String topic;

    public static void main(String[] args) throws Exception {
        var client = new HostClient();
        client.settings.load(new FileInputStream(args[0]));
        client.topic = args[1];
        var lines = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = lines.readLine()) != null; ) {
            System.out.println(line.equals("read") ? client.read() : client.write(line.split(" ")));
        }
    }

    private String read() {
        settings.put("group.id", "ide");
        settings.put("auto.offset.reset", "earliest");
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.subscribe(List.of(topic));
            return consumer.poll(Duration.ofMinutes(1)).iterator().next().value();
        }
    }

    private String write(String[] words) throws Exception {
        var producer = producers.computeIfAbsent(words[0], this::connect);
        switch (words[1]) {
            case "begin" -> producer.beginTransaction();
            case "commit" -> producer.commitTransaction();
            case "abort" -> producer.abortTransaction();
            default -> {
                return "partition " + producer.send(new ProducerRecord<>(topic, words[2], words[3])).get().partition();
            }
        }
        return "done";
    }

    private KafkaProducer<String, String> connect(String name) {
        var own = (Properties) settings.clone();
        if (name.startsWith("tx")) {
            own.put("transactional.id", name);
            own.put("transaction.timeout.ms", "600000");
        }
        var producer = new KafkaProducer<>(own, new StringSerializer(), new StringSerializer());
        if (name.startsWith("tx")) {
            producer.initTransactions();
        }
        return producer;
    }
}
