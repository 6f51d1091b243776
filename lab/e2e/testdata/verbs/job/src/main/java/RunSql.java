import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;

/** Runs each of its arguments as an SQL statement. */
public final class RunSql {
    public static void main(String[] statements) {
        TableEnvironment tables = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
        for (String statement : statements) {
            tables.executeSql(statement);
        }
        System.out.println("Ran " + statements.length + " statements");
    }
}
