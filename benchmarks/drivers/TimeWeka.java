import java.io.BufferedReader;
import java.io.FileReader;
import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.core.Instances;
import weka.core.Utils;

/** Arguments: ARFF file, seconds to spend, class, options. Prints the seconds of each fit. */
public class TimeWeka {
    public static void main(String[] args) throws Exception {
        Instances rows = new Instances(new BufferedReader(new FileReader(args[0])));
        rows.setClassIndex(rows.numAttributes() - 1);
        double seconds = Double.parseDouble(args[1]);

        // A short table warms the compiler at a fraction of the cost of a long one.
        Instances few = new Instances(rows, 0, Math.min(3000, rows.numInstances()));
        double warming = 0;
        for (int fits = 0; fits < 3 || warming < seconds; fits++) {
            warming += fit(few, args);
        }
        for (double spent = 0; spent < seconds; ) {
            double taken = fit(rows, args);
            System.out.println(taken);
            spent += taken;
        }
    }

    static double fit(Instances rows, String[] args) throws Exception {
        String[] options = Arrays.copyOfRange(args, 3, args.length);
        Classifier learner = (Classifier) Utils.forName(Classifier.class, args[2], options);
        long start = System.nanoTime();
        learner.buildClassifier(rows);
        return (System.nanoTime() - start) / 1e9;
    }
}
