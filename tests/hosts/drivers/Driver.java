import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.*;
import java.util.*;
import org.pyfluency.*;

/** Answers the requests of ../protocol.py. */
public final class Driver {
    static final Responses.Verdict[] VERDICTS = {
        null, Responses.Verdict.CORRECT, Responses.Verdict.REPETITION, Responses.Verdict.INTRUSION,
        null, Responses.Verdict.DISTINCT, Responses.Verdict.IGNORED, Responses.Verdict.ASIDE,
        Responses.Verdict.NO_ASIDE
    };
    static final List<Object> answer = new ArrayList<>();
    static StringTokenizer input;
    static Model model;
    static String task;

    static double number() { return Double.parseDouble(input.nextToken()); }
    static byte[] bytes() { return HexFormat.of().parseHex(input.nextToken().substring(1)); }
    static String text() { return new String(bytes(), UTF_8); }

    static Responses list() {
        task = text();
        Responses list = number() == 1 ? Responses.transcript() : Responses.of();
        // The edits leave the list as it was asked for.
        list.valid(number() == 1).add("spare", 0).override(0, Responses.Verdict.ASIDE);
        for (int i = 1, n = (int) number(); i <= n; i++) {
            byte[] utf8 = bytes();
            String string = new String(utf8, UTF_8);
            if (Arrays.equals(string.getBytes(UTF_8), utf8)) list.add("x", number()).override(i, VERDICTS[3]).replace(i, string);
            else list.add(utf8, number());
            Responses.Verdict verdict = VERDICTS[(int) number()];
            if (verdict != null) list.override(i, verdict);
        }
        list.remove(0);
        for (double n = number(); n > 0; n--)
            list.override((int) number(), (int) number(), (int) number(), VERDICTS[(int) number()]);
        return list;
    }

    static void score() {
        Responses list = list();
        Model.Scores scores = model.score(task, list);
        answer.addAll(scores.values());
        answer.add(String.join(";", scores.cautions));
        for (Word w : model.words(task, list))
            Collections.addAll(answer, w.word, w.status, w.reason, w.suggestion, w.language,
                    String.join("; ", w.subcategories), w.onset, w.clusterSwitch, w.dropSwitch,
                    w.deltaSwitch, w.slopeSwitch, w.clusterStart);
    }

    static void norms() {
        Responses list = list();
        Model.Standing standing =
                model.norms(task, list, number(), Model.Sex.values()[(int) number()], number(), number());
        Collections.addAll(answer, standing.zScore, standing.percentile);
    }

    static void change() {
        Responses list = list();
        Model.Change change = model.change(task, list, number(), (int) number(), number());
        Collections.addAll(answer, change.changeZ, change.reliableDecline);
    }

    static void total() {
        Map<String, Responses> letters = new LinkedHashMap<>();
        for (double n = number(); n > 0; n--) {
            Responses list = list();
            letters.put(task, list);
        }
        Model.Standing standing =
                model.totalNorms(letters, number(), Model.Sex.values()[(int) number()], number(), Double.NaN);
        Model.Scores total = model.total(letters);
        Collections.addAll(answer, total.get("n_correct"), total.get("n_repetitions"), standing.zScore, standing.percentile);
    }

    static void batch() {
        task = text();
        List<Responses> lists = new ArrayList<>();
        for (double n = number(); n > 0; n--) lists.add(list());
        List<List<String>> cautions = new ArrayList<>();
        for (double[] row : model.scoreBatch(task, new Batch(lists), cautions)) {
            for (double value : row) answer.add(value);
            answer.add(String.join(";", cautions.remove(0)));
        }
    }

    static void predict(boolean explain) {
        List<Visit> visits = new ArrayList<>();
        for (double v = number(); v > 0; v--) {
            Visit visit = new Visit();
            for (double n = number(); n > 0; n--) {
                Responses list = list();
                visit.list(task, list);
            }
            for (double n = number(); n > 0; n--) {
                String name = text();
                if (number() == 1) visit.covariate(name, text());
                else visit.covariate(name, number());
            }
            visits.add(visit);
        }
        Model.Prediction found = model.predict(visits, explain);
        Collections.addAll(answer, found.risk, found.decision.ordinal(), String.join(";", found.cautions));
        answer.addAll(found.taskRisks.values());
        answer.addAll(found.contributions.values());
    }

    /** A closed model must refuse work, and closing it again must be harmless. */
    static void open() throws Exception {
        if (model != null) {
            model.close();
            model.close();
            try {
                model.card();
                throw new AssertionError("a closed model answered");
            } catch (IllegalStateException expected) {
            }
        }
        model = new Model(Files.readAllBytes(Paths.get(text())));
    }

    public static void main(String[] arguments) throws Exception {
        input = new StringTokenizer(new String(System.in.readAllBytes(), UTF_8));
        while (input.hasMoreTokens()) {
            StringBuilder line = new StringBuilder();
            try {
                switch (input.nextToken()) {
                    case "open" -> open();
                    case "score" -> score();
                    case "norms" -> norms();
                    case "change" -> change();
                    case "total" -> total();
                    case "batch" -> batch();
                    case "risk" -> predict(false);
                    default -> predict(true);
                }
                line.append(0);
            } catch (FluencyException error) {
                line.append(error.status);
            }
            for (Object value : answer)
                line.append(' ').append(value instanceof String string
                        ? "x" + HexFormat.of().formatHex(string.getBytes(UTF_8))
                        : value == null ? "-" : value);
            answer.clear();
            System.out.println(line);
        }
    }
}
