package org.pyfluency;

/** A call that the library refused. */
public final class FluencyException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** A pf_status of pyfluency.h. */
    public final int status;

    /** Those of a visit that gets no risk. */
    public final transient java.util.List<String> cautions;

    FluencyException(int status, String place, byte[] message, int bits) {
        super(place + Native.text(message));
        this.status = status;
        cautions = Native.cautions(bits);
    }
}
