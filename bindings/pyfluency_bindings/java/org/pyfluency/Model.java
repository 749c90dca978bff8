package org.pyfluency;

import static org.pyfluency.Native.*;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * An open model file. Undefined numbers are NaN, and refused calls throw FluencyException.
 *
 * <p>Threads may share a model, and then take turns; open one each to work in parallel. Closing
 * waits for a running call, and later calls throw IllegalStateException.
 */
public final class Model implements AutoCloseable {
    /** In the order of pf_sex. */
    public enum Sex { MALE, FEMALE, UNKNOWN }

    /** In the order of pyfluency.h. */
    public enum Decision { NEGATIVE, POSITIVE, UNCERTAIN }

    /** A list's scores by name. */
    @SuppressWarnings("serial")
    public static final class Scores extends LinkedHashMap<String, Double> {
        /** Codes such as "not_given". Show them with the numbers; {@link Model#label} words them. */
        public final List<String> cautions;

        Scores(Map<String, Double> scores, int bits) {
            super(scores);
            cautions = cautions(bits);
        }
    }

    public static final class Standing {
        public final double zScore, percentile;

        Standing(double[] result) {
            zScore = result[0];
            percentile = result[1];
        }
    }

    /** {@code reliableDecline} is 1 or 0. */
    public static final class Change {
        public final double changeZ, reliableDecline;

        Change(double[] result) {
            changeZ = result[0];
            reliableDecline = result[1];
        }
    }

    public final class Prediction {
        public final double risk = numbers.get(PF_RISK);
        public final Decision decision = Decision.values()[(int) numbers.get(PF_DECISION)];
        public final Map<String, Double> taskRisks = named(tasks, PF_TASK_RISKS);
        /** In log-odds. Empty unless asked for. */
        public final Map<String, Double> contributions;

        public final List<String> cautions;

        Prediction(List<String> explained, int bits) {
            cautions = cautions(bits);
            contributions = named(explained, PF_TASK_RISKS + tasks.size());
        }
    }

    public final List<String> tasks, covariates;
    /** The groups of measures that {@link #setMeasures} takes. */
    public final List<String> groups;

    private long model, work;
    private final List<String> features;
    private final List<List<String>> scoreNames = new ArrayList<>();
    private final DoubleBuffer numbers;
    private ByteBuffer typed = memory(256);

    /** Validates and copies the contents of a .pfm file. */
    public Model(byte[] file) {
        long[] handle = new long[1];
        check(modelOpen(Objects.requireNonNull(file), handle));
        model = handle[0];
        int status = workspaceCreate(model, handle);
        if (status != 0) close();
        check(status);
        work = handle[0];
        tasks = names(PF_TASKS, 0);
        covariates = names(PF_COVARIATES, 0);
        groups = names(PF_GROUPS, 0);
        features = names(PF_FEATURES, 0);
        int most = PF_TASK_RISKS + tasks.size() + features.size();
        for (int task = 0; task < tasks.size(); task++) {
            scoreNames.add(names(PF_SCORES, task));
            most = Math.max(most, scoreNames.get(task).size());
        }
        numbers = memory(8 * most).asDoubleBuffer();
    }

    @Override
    public synchronized void close() {
        workspaceDestroy(work);
        modelClose(model);
        model = work = 0;
    }

    /** What a clinician reads for a measure or a caution, or null. */
    public static String label(String name) {
        return text(Native.label(terminated(name)));
    }

    /** How the model scores and how it was trained, as JSON. */
    public synchronized String card() {
        return text(modelCard(open()));
    }

    /** The credits and licences of its lexicons. */
    public synchronized String notices() {
        return text(modelNotices(open()));
    }

    /** The group of each of {@link #scoreNames}. */
    public synchronized List<String> scoreGroups(String task) {
        return names(PF_SCORE_GROUPS, find(task));
    }

    public synchronized List<String> scoreNames(String task) {
        return scoreNames.get(find(task));
    }

    /** The codes of the languages that a task scores. */
    public synchronized List<String> languages(String task) {
        return names(PF_LANGUAGES, find(task));
    }

    /** The words of a task's lexicon. */
    public synchronized List<String> entries(String task) {
        return names(PF_ENTRIES, find(task));
    }

    /** The values that a covariate may take; none if it is a number. */
    public synchronized List<String> levels(String covariate) {
        return names(PF_LEVELS, covariates.indexOf(covariate));
    }

    /** Whose norms a task has, or null. */
    public synchronized String normsSource(String task) {
        return text(Native.normsSource(open(), find(task)));
    }

    /** Computes only these groups, such as "counts,clusters". At first, "all". */
    public synchronized void setMeasures(String groups) {
        open();
        check(workspaceSetMeasures(work, terminated(groups)));
    }

    public synchronized Scores score(String task, Responses list) {
        run(task, list);
        return new Scores(named(scoreNames(task), 0), listCautions(work));
    }

    /** The audit trail. */
    public synchronized List<Word> words(String task, Responses list) {
        run(task, list);
        byte[] text = list.text();
        List<Word> words = new ArrayList<>();
        for (int i = 0; i < wordCount(work); i++) words.add(new Word(work, i, text));
        return words;
    }

    /**
     * Where the count stands among healthy people; NaN where the norms do not apply. Age and
     * education are in years. {@code seconds} is the test's length, or NaN for the usual one.
     */
    public synchronized Standing norms(
            String task, Responses list, double age, Sex sex, double education, double seconds) {
        run(task, list);
        return standing(age, sex, education, seconds);
    }

    /**
     * Where the count stands among healthy people who began with {@code firstCount}; NaN where none
     * apply. {@code nEarlier} counts the earlier tests, and {@code days} is the time since the first, or NaN.
     */
    public synchronized Change change(String task, Responses list, double firstCount, int nEarlier, double days) {
        run(task, list);
        return change(firstCount, nEarlier, days);
    }

    /** The sums of the counts of a visit's letter tasks. NaN if a letter is missing or unreadable. */
    public synchronized Scores total(Map<String, Responses> letters) {
        open();
        String last = null;
        check(totalBegin(work));
        for (Map.Entry<String, Responses> letter : letters.entrySet()) {
            enter(last = letter.getKey(), letter.getValue());
            check(totalAdd(work));
        }
        check(totalScore(work, numbers));
        return new Scores(named(scoreNames(last), 0), listCautions(work));
    }

    public synchronized Standing totalNorms(
            Map<String, Responses> letters, double age, Sex sex, double education, double seconds) {
        total(letters);
        return standing(age, sex, education, seconds);
    }

    public synchronized Change totalChange(Map<String, Responses> letters, double firstCount, int nEarlier, double days) {
        total(letters);
        return change(firstCount, nEarlier, days);
    }

    /** A row for each list, in the order of {@link #scoreNames}. */
    public double[][] scoreBatch(String task, Batch batch) {
        return scoreBatch(task, batch, new ArrayList<List<String>>());
    }

    /** The same, and adds each list's cautions to {@code cautions}. */
    public synchronized double[][] scoreBatch(String task, Batch batch, List<List<String>> cautions) {
        IntBuffer found = memory(4 * batch.size() + 4).asIntBuffer();
        int width = scoreNames(task).size(), size = Math.multiplyExact(8 * width, batch.size() + 1);
        DoubleBuffer scores = memory(size).asDoubleBuffer();
        long[] done = new long[1];
        int status = Native.scoreBatch(work, find(task), batch.input, batch.text,
                batch.stringStarts, batch.timed ? batch.onsets : null, batch.listStarts, scores, found, done);
        check(status, "list " + done[0] + ": ");
        double[][] rows = new double[batch.size()][width];
        for (double[] row : rows) scores.get(row);
        for (int i = 0; i < rows.length; i++) cautions.add(cautions(found.get(i)));
        return rows;
    }

    /** The risk at the last of a person's visits. To {@code explain} it takes longer. */
    public synchronized Prediction predict(List<Visit> visits, boolean explain) {
        long[] handle = new long[1];
        check(personCreate(open(), visits.size(), handle));
        long person = handle[0];
        try {
            for (int i = 0; i < visits.size(); i++) {
                if (i > 0) check(person, personNextVisit(person));
                fill(person, visits.get(i));
            }
            List<String> explained = explain ? features : Collections.<String>emptyList();
            int status = Native.predict(person, numbers, PF_TASK_RISKS + tasks.size() + explained.size());
            check(person, status);
            return new Prediction(explained, personCautions(person));
        } finally {
            personDestroy(person);
        }
    }

    private void fill(long person, Visit visit) {
        for (Map.Entry<String, Responses> list : visit.lists.entrySet()) {
            enter(list.getKey(), list.getValue());
            check(person, personSetList(person, work));
        }
        for (Map.Entry<String, Object> covariate : visit.covariates.entrySet()) {
            Buffer name = terminated(covariate.getKey());
            Object value = covariate.getValue();
            check(person, value instanceof Double
                    ? personSetNumber(person, name, (Double) value)
                    : personSetLevel(person, name, terminated(value == null ? "" : (String) value)));
        }
    }

    private Standing standing(double age, Sex sex, double education, double seconds) {
        double[] result = new double[2];
        check(listNorms(work, age, sex.ordinal(), education, seconds, result));
        return new Standing(result);
    }

    private Change change(double firstCount, int nEarlier, double days) {
        double[] result = new double[2];
        check(listChange(work, firstCount, nEarlier, days, result));
        return new Change(result);
    }

    private void run(String task, Responses list) {
        enter(task, list);
        check(listScore(work, numbers));
    }

    private void enter(String task, Responses list) {
        check(listBegin(work, find(task), list.input));
        for (int i = 0; i < list.strings.size(); i++) {
            byte[] string = list.strings.get(i);
            if (string.length > typed.capacity()) typed = memory(string.length);
            ((Buffer) typed).clear(); // older Androids lack ByteBuffer's own clear()
            check(listAdd(work, typed.put(string), string.length, list.onsets.get(i)));
        }
        for (Responses.Ruling ruling : list.rulings) {
            int start = list.start(ruling.string) + ruling.offset;
            check(ruling.size == 0
                    ? listOverride(work, ruling.string, ruling.verdict)
                    : spanOverride(work, start, start + ruling.size, ruling.verdict));
        }
        check(listSetValid(work, list.valid));
    }

    private void check(int status) {
        check(status, "");
    }

    private void check(int status, String place) {
        if (status != 0) throw new FluencyException(status, place, workspaceMessage(work, status), 0);
    }

    private static void check(long person, int status) {
        if (status != 0)
            throw new FluencyException(status, "", personMessage(person, status), personCautions(person));
    }

    private long open() {
        if (model == 0) throw new IllegalStateException("The model is closed.");
        return model;
    }

    private int find(String task) {
        open();
        if (!tasks.contains(task)) check(listBegin(work, -1, PF_RESPONSES), task + ": ");
        return tasks.indexOf(task);
    }

    private List<String> names(int kind, int owner) {
        List<String> names = new ArrayList<>();
        for (byte[] name; (name = name(open(), kind, owner, names.size())) != null; )
            names.add(text(name));
        return Collections.unmodifiableList(names);
    }

    private Map<String, Double> named(List<String> names, int first) {
        Map<String, Double> values = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) values.put(names.get(i), numbers.get(first + i));
        return values;
    }
}
