package org.pyfluency;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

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

    /** On `size` bytes from `offset` in a string, or on all of it if `size` is 0. */
    static final class Ruling {
        int string, offset, size, verdict;
    }

    final int input;
    final List<byte[]> strings = new ArrayList<>();
    final List<Double> onsets = new ArrayList<>();
    final List<Ruling> rulings = new ArrayList<>();
    boolean valid = true;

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
        return override(index, 0, 0, verdict);
    }

    /** Rules on one of {@link Model#words}. If an edit has moved it, throws IllegalArgumentException. */
    public Responses override(Word word, Verdict verdict) {
        byte[] text = text();
        int start = start(word.string) + word.offset;
        if (start + word.size > text.length
                || !new String(text, start, word.size, StandardCharsets.UTF_8).equals(word.response))
            throw new IllegalArgumentException(word.response + " has moved. Read the words again.");
        return override(word.string, word.offset, word.size, verdict);
    }

    /** Rules on the words in {@code size} bytes from {@code offset} in a string. */
    public Responses override(int string, int offset, int size, Verdict verdict) {
        Ruling ruling = new Ruling();
        ruling.string = string;
        ruling.offset = offset;
        ruling.size = size;
        ruling.verdict = verdict.code;
        rulings.add(ruling);
        return this;
    }

    /** Corrects the string at {@code index}. It keeps its onset, and loses its rulings. */
    public Responses replace(int index, String text) {
        rulings.removeIf(ruling -> ruling.string == index
                || ruling.string < index && start(ruling.string) + ruling.offset + ruling.size > start(index));
        strings.set(index, text.getBytes(StandardCharsets.UTF_8));
        return this;
    }

    /** Removes the string at {@code index}. The later ones keep their rulings. */
    public Responses remove(int index) {
        replace(index, "").strings.remove(index);
        onsets.remove(index);
        for (Ruling ruling : rulings) if (ruling.string > index) ruling.string--;
        return this;
    }

    /** If false, the test gets the caution "not_valid" and no scores or risk. */
    public Responses valid(boolean valid) {
        this.valid = valid;
        return this;
    }

    /** The strings end to end, and where one starts among them. */
    byte[] text() {
        ByteBuffer text = ByteBuffer.allocate(start(strings.size()));
        for (byte[] string : strings) text.put(string);
        return text.array();
    }

    int start(int index) {
        int start = 0;
        for (int i = 0; i < Math.min(index, strings.size()); i++) start += strings.get(i).length;
        return start;
    }
}
