version: 1
resources:
  - name: file
    acquire: [io/ioutil.TempFile, "os.{Create,CreateTemp,Open,OpenFile,OpenInRoot}", "os.Root.{Create,Open,OpenFile}"]
    type: os.File
    release:
      - os.File.Close
      # These take a reader or a writer, and yet close it or keep it.
      - &requests net/http.{NewRequest,NewRequestWithContext,Post,Client.Post}
      - runtime/{pprof.StartCPUProfile,trace.Start}
  - name: file
    acquire: os.Pipe
    in: [result0, result1]

  - name: connection
    acquire:
      - net.{Dial,DialIP,DialTCP,DialTimeout,DialUDP,DialUnix,ListenIP,ListenPacket,ListenUDP,ListenUnixgram}
      - net.{Dialer.Dial,Dialer.DialContext,ListenConfig.ListenPacket}
      - crypto/tls.{Dial,DialWithDialer,Dialer.Dial,Dialer.DialContext}
    type: net.{Conn,IPConn,PacketConn,TCPConn,UDPConn,UnixConn}
    release: net.Conn.Close
  - name: listener
    acquire: ["net.{Listen,ListenTCP,ListenUnix,ListenConfig.Listen}", crypto/tls.Listen]
    type: net.{Listener,TCPListener,UnixListener}
    release: net.Listener.Close

  - name: response body
    acquire: net/http.{,Client.}{Do,Get,Post,PostForm}
    in: result.Body
    type: net/http.Response
    except: net/http.{Head,Client.Head,ReadResponse}
    release: [io.Closer.Close, *requests]

  - name: set of rows
    acquire: database/sql.{Conn,DB,Stmt,Tx}.Query{,Context}
    type: database/sql.Rows
    release: database/sql.Rows.Close
    drain: database/sql.Rows.{Next,NextResultSet}
  - name: statement
    acquire: database/sql.{Conn,DB}.Prepare{,Context}
    type: database/sql.Stmt
    except: database/sql.Tx.* # its transaction closes it
    release: database/sql.Stmt.Close
  - name: transaction
    acquire: database/sql.{Conn,DB}.Begin{,Tx}
    type: database/sql.Tx
    release: database/sql.Tx.{Commit,Rollback}
  - name: database connection
    acquire: database/sql.DB.Conn
    type: database/sql.Conn
    release: database/sql.Conn.Close

  - name: cancel function
    acquire: ["context.With{Cancel,Deadline,Timeout}{,Cause}", os/signal.NotifyContext]
    in: result1
    type: context.{CancelFunc,CancelCauseFunc}
    called: true
