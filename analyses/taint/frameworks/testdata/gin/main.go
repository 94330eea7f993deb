package main

import (
	"fmt"
	"net/http"
	"os"

	"github.com/gin-gonic/gin"
)

type upload struct {
	Name string `json:"name"`
	Dir  string `json:"-"`
}

func sources(c *gin.Context) {
	os.Open(c.Param("f"))             // taint: path
	os.Open(c.DefaultQuery("f", "a")) // taint: path
	os.Open(c.PostFormArray("f")[0])  // taint: path
	os.Open(c.GetHeader("f"))         // taint: path
	os.Open(c.Request.URL.Path)       // taint: path
	os.Open(c.Params.ByName("f"))     // taint: path
	os.Open(c.FullPath())             // clean
	os.Open(c.Param("name"))          // clean
	in := upload{Dir: "/srv"}
	c.ShouldBindJSON(&in)
	os.Open(in.Name) // taint: path
	os.Open(in.Dir)  // clean
}

func sinks(c *gin.Context) {
	s := c.Query("s")
	c.Redirect(http.StatusFound, s)                      // taint: redirect
	c.File(s)                                            // taint: path
	c.Data(http.StatusOK, "text/html", []byte(s))        // taint: xss
	c.Data(http.StatusOK, "application/json", []byte(s)) // clean
	c.JSON(http.StatusOK, gin.H{"s": s})                 // clean
	c.Writer.WriteString(s)                              // taint: xss
	fmt.Fprint(c.Writer, s)                              // taint: xss
	file, _ := c.FormFile("f")
	c.SaveUploadedFile(file, "/srv/"+s)             // taint: path
	c.SaveUploadedFile(file, "/srv/"+file.Filename) // clean
	c.SaveUploadedFile(file, "/srv/upload")         // clean
}

func remember(c *gin.Context) {
	c.Set("user", c.GetHeader("X-User"))
	c.Set("zone", "eu")
	c.Next()
}

func recall(c *gin.Context) {
	os.Open(c.GetString("user"))        // taint: path
	os.Open(c.MustGet("user").(string)) // taint: path
	os.Open(c.GetString("zone"))        // clean
}

func main() {
	router := gin.Default()
	router.GET("/:name/*f", remember, sources, sinks, recall)
	router.Run("127.0.0.1:8080")
}

type params struct {
	Query string `json:"-" form:"q"`
	Body  string `json:"b" form:"-"`
	Fixed string `json:"-" form:"-"`
}

func binders(c *gin.Context) {
	var query, body, either params
	c.ShouldBindQuery(&query)
	os.Open(query.Query) // taint: path
	os.Open(query.Body)  // clean
	c.ShouldBindBodyWithJSON(&body)
	os.Open(body.Query) // clean
	os.Open(body.Body)  // taint: path
	c.ShouldBind(&either)
	os.Open(either.Query) // taint: path
	os.Open(either.Body)  // taint: path
	os.Open(either.Fixed) // clean
}

func readers(c *gin.Context) {
	c.DataFromReader(http.StatusOK, -1, "text/html", c.Request.Body, nil) // taint: xss
	c.DataFromReader(http.StatusOK, -1, "image/png", c.Request.Body, nil) // clean
}

func stringAsPage(c *gin.Context) {
	c.Header("Content-Type", "text/html")
	c.String(http.StatusOK, "<h1>%s</h1>", c.Query("s")) // taint: xss
}

func stringAsPageByWriter(c *gin.Context) {
	c.Writer.Header().Set("Content-Type", "text/html")
	c.String(http.StatusOK, c.Query("s")) // taint: xss
}

func stringAsText(c *gin.Context) {
	c.String(http.StatusOK, "<h1>%s</h1>", c.Query("s")) // clean
}

func writerAsText(c *gin.Context) {
	c.Header("Content-Type", "text/plain")
	c.Writer.WriteString(c.Query("s")) // clean
}

func writerAsPage(c *gin.Context) {
	fmt.Fprint(c.Writer, c.Query("s")) // taint: xss
}
