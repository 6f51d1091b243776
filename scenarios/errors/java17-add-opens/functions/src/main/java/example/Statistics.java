package example;

import java.util.IntSummaryStatistics;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.annotation.FunctionHint;
import org.apache.flink.table.functions.TableFunction;

/** Emits an object of the JDK. Flink has no serializer for it, so Kryo reads its fields by reflection. */
@FunctionHint(output = @DataTypeHint(value = "RAW", bridgedTo = IntSummaryStatistics.class))
public class Statistics extends TableFunction<IntSummaryStatistics> {
    public void eval(Integer amount) {
        IntSummaryStatistics statistics = new IntSummaryStatistics();
        statistics.accept(amount);
        collect(statistics);
    }
}
