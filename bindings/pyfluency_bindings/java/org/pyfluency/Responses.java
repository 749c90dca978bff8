package org.pyfluency;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What one person said in one test. */
public final class Responses {
    /** An examiner's ruling. DISTINCT is correct, though it looks like a repetition. */
    public enum Verdict {
        CORRECT(1), REPETITION(2), INTRUSION(3), DISTINCT(5), IGNORED(6), ASIDE(7), NO_ASIDE(8);

        final int code;

        Verdict(int code) {
            this.code = code;
        }
    }

    final int input;
    final List<byte[]> strings = new ArrayList<>();
    final List<Double> onsets = new ArrayList<>();
    final Map<Integer, Verdict> verdicts = new HashMap<>();

    private Responses(int input, String[] texts) {
        this.input = input;
        for (String text : texts) add(text, Double.NaN);
    }

    /** Each string is one response. */
    public static Responses of(String... responses) {
        return new Responses(Native.PF_RESPONSES, responses);
    }

    /** Running text: a string may hold many responses, or part of one. */
    public static Responses transcript(String... texts) {
        return new Responses(Native.PF_TRANSCRIPT, texts);
    }

    /** Adds a string begun {@code onset} seconds into the test, or NaN if that is unknown. */
    public Responses add(String text, double onset) {
        return add(text.getBytes(StandardCharsets.UTF_8), onset);
    }

    public Responses add(byte[] utf8, double onset) {
        strings.add(utf8.clone());
        onsets.add(onset);
        return this;
    }

    /** Rules on the string at {@code index}, counted from 0. */
    public Responses override(int index, Verdict verdict) {
        verdicts.put(index, verdict);
        return this;
    }
}
