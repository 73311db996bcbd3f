package dev.mullion.exec.shuffle;

import dev.mullion.kernels.block.Block;
import dev.mullion.kernels.column.RowException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import org.apache.spark.serializer.DeserializationStream;
import org.apache.spark.serializer.SerializationStream;
import org.apache.spark.serializer.Serializer;
import org.apache.spark.serializer.SerializerInstance;
import scala.reflect.ClassTag;

/** Writes each {@link ShuffledBlock} as a header and its bytes. Keys are not written. */
public final class BlockSerializer extends Serializer implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int HEADER_BYTES = 28;

  @Override
  public boolean supportsRelocationOfSerializedObjects() {
    return true;
  }

  @Override
  public SerializerInstance newInstance() {
    return new SerializerInstance() {
      @Override
      public SerializationStream serializeStream(OutputStream out) {
        return new Writer(out);
      }

      @Override
      public DeserializationStream deserializeStream(InputStream in) {
        return new Reader(in);
      }

      @Override
      public <T> ByteBuffer serialize(T value, ClassTag<T> tag) {
        throw onlyStreams();
      }

      @Override
      public <T> T deserialize(ByteBuffer bytes, ClassTag<T> tag) {
        throw onlyStreams();
      }

      @Override
      public <T> T deserialize(ByteBuffer bytes, ClassLoader loader, ClassTag<T> tag) {
        throw onlyStreams();
      }
    };
  }

  private static UnsupportedOperationException onlyStreams() {
    return new UnsupportedOperationException("Blocks are only serialized to shuffle streams");
  }

  private interface Io {
    void run() throws IOException;
  }

  /** Spark tells a corrupt block and the end of a stream by the type of the exception. */
  private static void io(Io action) {
    try {
      action.run();
    } catch (IOException e) {
      RowException.<RuntimeException>rethrow(e);
    }
  }

  private static final class Writer extends SerializationStream {
    private final OutputStream out;

    Writer(OutputStream out) {
      this.out = out;
    }

    @Override
    public <T> SerializationStream writeKey(T key, ClassTag<T> tag) {
      return this;
    }

    @Override
    public <T> SerializationStream writeObject(T value, ClassTag<T> tag) {
      ShuffledBlock record = (ShuffledBlock) value;
      Block block = record.block();
      int length = block.data().length - Block.PADDING;
      byte[] header =
          ByteBuffer.allocate(HEADER_BYTES)
              .putInt(record.reducer())
              .putLong(record.arrival())
              .putInt(block.rows())
              .putLong(block.decodedBytes())
              .putInt(length)
              .array();
      io(() -> {
        out.write(header);
        out.write(block.data(), 0, length);
      });
      return this;
    }

    @Override
    public void flush() {
      io(out::flush);
    }

    @Override
    public void close() {
      io(out::close);
    }
  }

  private static final class Reader extends DeserializationStream {
    private final InputStream in;

    Reader(InputStream in) {
      this.in = in;
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T readKey(ClassTag<T> tag) {
      return (T) Integer.valueOf(0);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T readObject(ClassTag<T> tag) {
      ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
      io(() -> fill(header.array(), HEADER_BYTES, true));
      int reducer = header.getInt();
      long arrival = header.getLong();
      int rows = header.getInt();
      long decodedBytes = header.getLong();
      byte[] data = new byte[header.getInt() + Block.PADDING];
      io(() -> fill(data, data.length - Block.PADDING, false));
      return (T) new ShuffledBlock(reducer, arrival, new Block(rows, decodedBytes, data), 0);
    }

    /** Spark takes any EOFException for the end, so a block cut short must throw another. */
    private void fill(byte[] bytes, int length, boolean mayEnd) throws IOException {
      int read;
      try {
        read = in.readNBytes(bytes, 0, length);
      } catch (EOFException e) {
        throw new IOException("A shuffle stream is cut short", e);
      }
      if (read < length) {
        throw mayEnd && read == 0
            ? new EOFException()
            : new IOException("A shuffle block is cut short");
      }
    }

    @Override
    public void close() {
      io(in::close);
    }
  }
}
